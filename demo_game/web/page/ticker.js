// A worker. A hidden page gets no pictures, and its own timers fire as rarely as once a minute.
setInterval(() => postMessage(null), 50);
