"""Running Maven with no Maven or Java installed. The user's ~/.m2/settings.xml still applies."""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies

from kg.model.progress import Progress
from kg.runtime import conda, files, folders, java, truststore

# The package is filed under Linux for its shell scripts. Only its jars are used, and they run anywhere.
_MAVEN = conda.CondaPackage(
    title="Maven",
    path="linux-64/maven-3.9.11-ha770c72_0.conda",
    size=8_866_827,
    sha256="69129d0f8a9941fd2df1558a6eef624b9109d8198a6b0ec15152bc4ede7e17f7",
)
_LAUNCHER = "org.codehaus.plexus.classworlds.launcher.Launcher"
_DEFAULT_PROXY_PORT = 80
_MAX_REASON_LENGTH = 200


def run(
    project: Path, arguments: Sequence[str], *, title: str, on_line: Callable[[str], None], progress: Progress
) -> None:
    """Run Maven in the folder `project` to download `title`, passing on each line that it prints."""
    errors = []
    with subprocess.Popen(
        [*_command(project, progress), "--batch-mode", "--update-snapshots", *arguments],
        cwd=project,
        env=java.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                on_line(line)
                if line.startswith("[ERROR]"):
                    errors.append(line)
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise files.download_failed(title, _reason(errors, process.returncode))


def installation(progress: Progress) -> Path:
    """The folder of Maven itself, downloaded if need be."""
    return files.build_once(
        folders.cache() / "maven-3.9.11",
        lambda scratch: conda.unpack(_MAVEN, scratch, progress) / "opt" / "maven",
        progress,
    )


def _command(project: Path, progress: Progress) -> list[str]:
    home = installation(progress)
    return [
        java.executable(),
        *java.QUICK_START,
        *truststore.java_options(project),
        *_proxy_options(),
        f"-Dmaven.home={home}",
        f"-Dmaven.multiModuleProjectDirectory={project}",
        f"-Dclassworlds.conf={home / 'bin' / 'm2.conf'}",
        "-cp",
        str(home / "boot" / "*"),
        _LAUNCHER,
    ]


def _proxy_options() -> list[str]:
    """Java ignores HTTPS_PROXY and NO_PROXY unless they are spelled out for it."""
    proxies = getproxies()
    if not (address := proxies.get("https")):
        return []
    proxy = urlsplit(address if "://" in address else f"http://{address}")
    direct = [f"*{host.strip()}" for host in proxies.get("no", "").split(",") if host.strip()]
    return [
        "-Daether.connector.http.useSystemProperties=true",
        f"-Dhttps.proxyHost={proxy.hostname}",
        f"-Dhttps.proxyPort={proxy.port or _DEFAULT_PROXY_PORT}",
        f"-Dhttp.nonProxyHosts={'|'.join(['localhost', '127.*', *direct])}",
    ]


def _reason(errors: list[str], exit_code: int) -> str:
    """Maven's errors run to many lines, and the root cause ends the first that names a transfer."""
    if not errors:
        return f"Maven ended with code {exit_code}"
    line = next((line for line in errors if "transfer" in line), errors[0])
    cause = line.removeprefix("[ERROR]").partition("-> [Help")[0].rpartition("): ")[2]
    return cause.strip()[-_MAX_REASON_LENGTH:]
