"""Every test runs in a folder of its own, with the environment that harness.py describes."""

import harness
import pytest


@pytest.fixture(scope="session", autouse=True)
def environment():
    """All tests, and later runs of them, share the plug-ins that have been compiled."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in harness.ENVIRONMENT.items():
            patch.setenv(name, value)
        patch.setenv("XDG_CACHE_HOME", str(harness.BUILD / "test-cache"))
        yield


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_collection_modifyitems(items):
    """The longest files are in reference/. Started late, one of them would run on alone."""
    items.sort(key=lambda item: item.path.parent.name != "reference")


def pytest_unconfigure(config):
    """Ends the output with a line of counts that is always of the same form."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error")
        )
        print(f"{passed} passed, {failed + errors} failed")
