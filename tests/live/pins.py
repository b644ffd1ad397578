"""Print the npm package and tested version of each adapter's agent."""

from pathlib import Path

from rhachet_discovery import Brains

for adapter in Brains(Path()).all():
    print(f"{adapter.live_driver().package}@{adapter.profile.version}")
