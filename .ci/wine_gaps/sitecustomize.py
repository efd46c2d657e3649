"""Wine 8 cannot tell Trio a socket's base handle. With no layered providers, that is its own."""

import sys
from importlib.machinery import PathFinder


class MendTrio:
    """Only once Trio is imported: a bot must start as quickly as it would on Windows."""

    @staticmethod
    def find_spec(name, path, target=None):
        if name != "trio._core._io_windows":
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_mend(module):
            load(module)
            module._get_underlying_socket = lambda sock, **_: module._handle(
                sock if isinstance(sock, int) else sock.fileno()
            )

        spec.loader.exec_module = load_and_mend
        return spec


sys.meta_path.insert(0, MendTrio)
