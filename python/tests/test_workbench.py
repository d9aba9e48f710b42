import subprocess
import sysconfig
import urllib.request
from pathlib import Path


def test_the_command_opens_the_workbench(folder):
    (folder / "oil.csv").write_text("shear rate [1/s],viscosity [Pa s]\n1,2\n10,2\n100,2\n")
    program, direct = (
        Path(sysconfig.get_path("scripts")) / "anura",
        urllib.request.build_opener(urllib.request.ProxyHandler({})),
    )
    with subprocess.Popen([program, "open", "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert b"import" in direct.open(f"{address}script/main.js").read()
            assert b"oil.csv" in direct.open(f"{address}view", b'{"view": "preview", "file": "oil.csv"}').read()
        finally:
            server.terminate()
