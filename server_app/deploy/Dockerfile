# From the project's root: docker build -f server_app/deploy/Dockerfile -t netcore-server .
FROM debian:12-slim AS build
COPY scripts/packages/build.txt /packages.txt
RUN apt-get update && grep -v '^#' /packages.txt | xargs apt-get install -y --no-install-recommends
WORKDIR /source
COPY . .
RUN cmake --preset server && cmake --build --preset server --target netcore-server \
    && strip build-server/bin/netcore-server

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
      libcpp-httplib0.11 libenet7 libprometheus-cpp-core1.0 libsodium23 libspdlog1.10 libtomlplusplus3 libutf8proc2 \
      libwebsockets17 \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /data
COPY --from=build /source/build-server/bin/netcore-server /usr/local/bin/
USER 10001:10001
EXPOSE 7777/udp
ENTRYPOINT ["netcore-server"]
