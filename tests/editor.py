"""A client of gherkin-lsp, for tests and for the benchmark."""

import json
import subprocess
from pathlib import Path
from typing import IO, Any, Optional


class Editor:
    def __init__(self, command: list[str], root: Path, env: Optional[dict[str, str]] = None, log: Optional[IO[bytes]] = None) -> None:
        self.root = root
        self.process = subprocess.Popen(command, cwd=root, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        self.diagnostics: dict[str, list[Any]] = {}
        self.requests = 0

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def send_bytes(self, body: bytes) -> None:
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: Any = None, **more: Any) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    def receive(self) -> Any:
        header = self.process.stdout.readline()
        if not header:
            raise EOFError(f"the server ended with status {self.process.wait()}")
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def response(self) -> Any:
        while "id" not in (message := self.receive()):
            pass
        return message

    def request(self, method: str, params: Any = None) -> Any:
        self.requests += 1
        self.notify(method, params, id=self.requests)
        return self.response()

    def initialize(self, snippets: bool = False) -> None:
        capabilities = {"textDocument": {"completion": {"completionItem": {"snippetSupport": snippets}}}}
        self.request("initialize", {"rootUri": self.root.as_uri(), "capabilities": capabilities})
        self.notify("initialized", {})

    def open(self, name: str, text: Optional[str] = None) -> None:
        text = (self.root / name).read_bytes().decode() if text is None else text
        self.notify("textDocument/didOpen", {"textDocument": {"uri": self.uri(name), "version": 1, "text": text}})

    def change(self, name: str, text: str) -> None:
        self.notify("textDocument/didChange", {"textDocument": {"uri": self.uri(name)}, "contentChanges": [{"text": text}]})

    def ask(self, method: str, name: str, line: int = 1) -> Any:
        """Lines count from 1."""
        position = {"line": line - 1, "character": 0}
        place = {"range": {"start": position, "end": position}} if method == "codeAction" else {"position": position}
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": self.uri(name)}, **place})["result"]

    def problems(self, name: str) -> list[Any]:
        """The server publishes what is due before it answers a request."""
        self.request("$/nothing")
        return self.diagnostics[self.uri(name)]

    def close(self) -> int:
        with self.process:
            try:
                self.request("shutdown")
                self.notify("exit")
            except (BrokenPipeError, EOFError):
                pass
        return self.process.returncode
