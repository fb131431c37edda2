"""One end of netcore's handshake, played by dissononce, an independent implementation of Noise.

Arguments and output lines are in hex.
  server KEY REQUEST              prints the reply, then a sealed greeting for each channel
  client EPHEMERAL REPLY SEALED.. prints its request, the server's key, then each channel's message opened
"""

import sys

from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.x25519.private import PrivateKey
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.extras.dh.dangerous.dh_nogen import NoGenDH
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.NX import NXHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState

PROLOGUE = b"netcore 1"
PADDING = bytes(64)


def handshake(exchange: X25519DH) -> HandshakeState:
    return HandshakeState(SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash()), exchange)


def play_server(key: bytes, request: bytes) -> list[bytes]:
    state = handshake(X25519DH())
    state.initialize(NXHandshakePattern(), False, PROLOGUE, s=X25519DH().generate_keypair(PrivateKey(key)))
    state.read_message(request, bytearray())
    reply = bytearray()
    _, sending = state.write_message(b"", reply)
    lines = [bytes(reply)]
    for channel in range(3):
        sending.set_nonce(channel << 56)
        lines.append(sending.encrypt_with_ad(b"", b"hello"))
    return lines


def play_client(ephemeral: bytes, reply: bytes, *sealed: bytes) -> list[bytes]:
    state = handshake(NoGenDH(X25519DH(), PrivateKey(ephemeral)))
    state.initialize(NXHandshakePattern(), True, PROLOGUE)
    request = bytearray()
    state.write_message(PADDING, request)
    _, receiving = state.read_message(reply, bytearray())
    lines = [bytes(request), state.rs.data]
    for channel, message in enumerate(sealed):
        receiving.set_nonce(channel << 56)
        lines.append(receiving.decrypt_with_ad(b"", message))
    return lines


if __name__ == "__main__":
    values = [bytes.fromhex(argument) for argument in sys.argv[2:]]
    for line in play_server(*values) if sys.argv[1] == "server" else play_client(*values):
        print(line.hex())
