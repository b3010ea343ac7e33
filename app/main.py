"""The service for any ASGI server, set by COMPOSITIONALITY_* variables: `uvicorn app.main:app`."""

from app.config import Config
from app.service.application import create_app
from compositionality.errors import SettingError

try:
    app = create_app(Config.from_environment())
except SettingError as error:
    raise SystemExit(f"Error: {error}") from None
