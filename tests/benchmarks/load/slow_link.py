"""A UDP relay on loopback that delays datagrams and counts their bytes, so that no program reports its own."""

import select
import socket
import time
from collections import deque
from dataclasses import dataclass

IP_AND_UDP_HEADERS = 28

Address = tuple[str, int]


@dataclass
class Traffic:
    up: float = 0
    down: float = 0


def open_socket() -> socket.socket:
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind(("127.0.0.1", 0))
    return opened


class SlowLink:
    def __init__(self, server_port: int, round_trip: float) -> None:
        self._server = ("127.0.0.1", server_port)
        self._delay = round_trip / 2
        self._entrance = open_socket()
        self._exits: dict[Address, socket.socket] = {}
        self._clients: dict[socket.socket, Address] = {}
        self._in_flight: deque[tuple[float, socket.socket, Address, bytes]] = deque()
        self.port: int = self._entrance.getsockname()[1]

    def close(self) -> None:
        for one in (self._entrance, *self._clients):
            one.close()

    def carry(self, seconds: float) -> Traffic:
        """Nothing passes between two calls."""
        traffic = Traffic()
        end = time.monotonic() + seconds
        while (now := time.monotonic()) < end:
            while self._in_flight and self._in_flight[0][0] <= now:
                _, sender, address, datagram = self._in_flight.popleft()
                sender.sendto(datagram, address)
            wake = self._in_flight[0][0] if self._in_flight else end
            for ready in select.select([self._entrance, *self._clients], [], [], wake - now)[0]:
                self._take(ready, traffic)
        return traffic

    def _take(self, ready: socket.socket, traffic: Traffic) -> None:
        datagram, sender = ready.recvfrom(4096)
        due = time.monotonic() + self._delay
        if ready is self._entrance:
            traffic.up += len(datagram) + IP_AND_UDP_HEADERS
            self._in_flight.append((due, self._exit_for(sender), self._server, datagram))
        else:
            traffic.down += len(datagram) + IP_AND_UDP_HEADERS
            self._in_flight.append((due, self._entrance, self._clients[ready], datagram))

    def _exit_for(self, client: Address) -> socket.socket:
        if client not in self._exits:
            self._exits[client] = open_socket()
            self._clients[self._exits[client]] = client
        return self._exits[client]
