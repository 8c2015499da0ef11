"""The LISTINGS_* settings: their defaults, and their values checked and typed."""

import os
from collections.abc import Mapping
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from listings.errors import UserError

_PREFIX = "LISTINGS_"

Duration = Annotated[float, Field(ge=0, le=1_000_000)]


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=lambda name: _PREFIX + name.upper())

    sources: Path = Path("sources.yaml")
    data_dir: Path = Path("data")
    database_url: str | None = None
    discovery_familiar_pages: NonNegativeInt = 5
    discovery_max_details: NonNegativeInt = 50
    sweep_pages: NonNegativeInt = 50
    sweep_overlap: NonNegativeInt = 5
    sweep_max_details: NonNegativeInt = 100
    stale_hours: Duration = 24
    unseen_hours: Duration = 24
    verification_max: NonNegativeInt = 200
    strikes: PositiveInt = 2
    similarity_threshold: Annotated[float, Field(ge=0, le=1)] = 0.95
    max_pages: PositiveInt = 5000
    lock_wait_seconds: Duration = 30
    max_wait_seconds: Duration = 60

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Self:
        known = setting_defaults()
        for name in settings:
            if str(name).startswith(_PREFIX) and name not in known:
                close = get_close_matches(name, known, n=1)
                hint = f" Did you mean {close[0]}?" if close else ""
                raise UserError(f"There is no setting {name}.{hint}")
        given = {name: settings[name] for name in known if settings.get(name) not in (None, "")}
        try:
            config = cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            rule = first["msg"].replace("Input should", "it must")
            raise UserError(f"{first['loc'][0]} is {first['input']!r}: {rule}.") from None
        paths = {name: from_project(getattr(config, name)) for name in ("sources", "data_dir")}
        return config.model_copy(update=paths)

    @property
    def database_path(self) -> Path:
        if self.database_url is None:
            return self.data_dir / "listings.db"
        scheme, _, path = self.database_url.partition(":///")
        if scheme != "sqlite" or not path:
            # The value is left out, since it may hold a password.
            raise UserError("LISTINGS_DATABASE_URL must look like sqlite:///data/listings.db.")
        return from_project(Path(path))

    @property
    def stale_after(self) -> timedelta:
        return timedelta(hours=self.stale_hours)

    @property
    def unseen_after(self) -> timedelta:
        return timedelta(hours=self.unseen_hours)


def setting_defaults() -> dict[str, Any]:
    """Each setting, from the environment variable of its name or else its default."""
    return {
        str(field.alias): os.environ.get(str(field.alias)) or _plain(field.default)
        for field in Config.model_fields.values()
    }


def from_project(path: Path) -> Path:
    """Relative paths start at the folder that holds scrapy.cfg, else at the current one."""
    here = Path.cwd()
    root = next((d for d in (here, *here.parents) if (d / "scrapy.cfg").exists()), here)
    return root / path.expanduser()


def _plain(default: object) -> object:
    return str(default) if isinstance(default, Path) else default
