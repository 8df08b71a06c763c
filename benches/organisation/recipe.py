"""Runs the recipe of docs/organisation.md on loopback, with two servers behind nginx, and says what each part costs.

It needs Linux, nginx and openssl. The nginx configuration is the one in the docs, with other addresses.
"""

import argparse
import json
import os
import re
import socket
import ssl
import subprocess
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

DOCS = Path(__file__).parents[2] / "docs" / "organisation.md"
TOKEN = "a-token-for-this-run"
CLIENTS = 8
CALLS = 200


class Site:
    """A scratch folder, which is also the home of all that runs in it."""

    def __init__(self, folder: Path, binary: str, stack: ExitStack) -> None:
        self.folder, self.binary, self.stack = folder, binary, stack
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "CTX_SERVICE_TOKEN": TOKEN}
        settings = "[user]\nname = Benchmark\nemail = b@example.com\n[protocol \"file\"]\nallow = always\n"
        (folder / ".gitconfig").write_text(settings + "[uploadpack]\nallowFilter = true\n")

    def run(self, *command: str, **variables: str) -> str:
        environment = self.environment | variables
        return subprocess.check_output(command, cwd=self.folder, env=environment, text=True, stderr=subprocess.DEVNULL)

    def timed(self, label: str, *arguments: str) -> None:
        start = time.monotonic()
        self.run(self.binary, *arguments)
        print(f"{label}: {time.monotonic() - start:.1f} s", flush=True)

    def start(self, port: int, *command: str) -> subprocess.Popen[bytes]:
        process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder, env=self.environment, stderr=subprocess.DEVNULL))
        self.stack.callback(process.terminate)
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return process
            time.sleep(0.05)
        raise SystemExit(f"{command[0]} did not start")

    def megabytes(self, path: str) -> str:
        return self.run("du", "-sm", path).split()[0] + " MB"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def make_hub(site: Site, sources: list[Path]) -> None:
    site.run("git", "init", "--bare", "--initial-branch=main", "hub.git")
    site.run("git", "clone", "hub.git", "hub")
    site.run("git", "-C", "hub", "commit", "--allow-empty", "--message=Start")
    site.run("git", "-C", "hub", "push", "origin", "HEAD:main")
    for source in sources:
        site.run(site.binary, "-C", "hub", "source", "add", source.name, source.resolve().as_uri())
    site.run(site.binary, "-C", "hub", "sync")
    site.timed("source update --all, with nothing new", "-C", "hub", "source", "update", "--all")


def start_server(site: Site, name: str) -> tuple[int, subprocess.Popen[bytes]]:
    site.run("git", "clone", "--mirror", "hub.git", name)
    site.timed(f"{name}, first fetch", "-C", name, "source", "fetch", "--all")
    site.timed(f"{name}, first index", "-C", name, "files", "search", "*", "--all-sources", "--limit=1")
    site.timed(f"{name}, a later fetch", "-C", name, "source", "fetch", "--all")
    if failed := json.loads(site.run(site.binary, "-C", name, "source", "fetch", "--all", "--format=json"))["failed"]:
        raise SystemExit(f"every source must be served whole: {failed}")
    print(f"{name}: sources {site.megabytes(f'{name}/ctx/sources')}, indexes {site.megabytes(f'{name}/ctx/cache')}")
    port = free_port()
    serve = ["mcp", "serve", "--follow", "--all-sources", "--http", str(port), "--allow-host", "localhost"]
    return port, site.start(port, site.binary, "-C", name, *serve)


def start_nginx(site: Site, ports: list[int]) -> int:
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:false"]
    site.run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "ctx.key", "-out", "ctx.pem", *subject)
    port, behind = free_port(), iter(ports)
    recipe = DOCS.read_text().split("```nginx")[1].split("```")[0]
    recipe = re.sub(r"10\.0\.0\.\d+:8377", lambda _: f"127.0.0.1:{next(behind)}", recipe)
    recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl", str(site.folder))
    places = "".join(f"{kind}_temp_path {site.folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (site.folder / "nginx.conf").write_text(f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {places} {recipe} }}")
    site.start(port, "nginx", "-p", str(site.folder), "-e", "nginx.log", "-c", "nginx.conf")
    return port


def ask(url: str, context: ssl.SSLContext, task: str) -> tuple[float, str]:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "task_context", "arguments": {"task": task}}}
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context))
    start = time.monotonic()
    with opener.open(urllib.request.Request(url, json.dumps(call).encode(), headers)) as response:
        body = response.read().decode()
    return time.monotonic() - start, json.loads(body[body.index("{") :])["result"]["content"][0]["text"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("sources", type=Path, nargs="+", help="clones, which stand in for the remotes")
    parser.add_argument("--binary", default="git-ctx")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        site = Site(Path(folder), arguments.binary, stack)
        make_hub(site, arguments.sources)
        servers = [start_server(site, name) for name in ("one.git", "two.git")]
        url = f"https://localhost:{start_nginx(site, [port for port, _ in servers])}/mcp"
        context = ssl.create_default_context(cafile=site.folder / "ctx.pem")

        question = ["context", arguments.task, "--all-sources"]
        served = site.run(site.binary, *question, CTX_SERVICE_URL=url, SSL_CERT_FILE=f"{folder}/ctx.pem")
        print("the command line gets what a mirror says:", served == site.run(site.binary, "-C", "one.git", *question))
        print(f"one client: median {median(ask(url, context, arguments.task)[0] for _ in range(21)):.3f} s")
        for label in "two servers", "one is killed meanwhile":
            start = time.monotonic()
            with ThreadPoolExecutor(CLIENTS) as pool:
                calls = [pool.submit(ask, url, context, arguments.task) for _ in range(CALLS)]
                if label != "two servers":
                    calls[CALLS // 4].exception()
                    servers[0][1].kill()
            answers = [call.result() for call in calls if not call.exception()]
            rate, texts = CALLS / (time.monotonic() - start), {text for _, text in answers}
            print(f"{CLIENTS} clients, {label}: {rate:.1f} calls a second, {CALLS - len(answers)} failed, {len(texts)} distinct answer")
            status = Path(f"/proc/{servers[1][1].pid}/status").read_text()
            print("  a server's memory:", ", ".join(re.findall(r"Rss(?:Anon|File):\s+\d+ kB", status)))


if __name__ == "__main__":
    main()
