"""The least that a FastAPI service can do: `python -m benchmarks.speed.constant BODY_FILE PORT`."""

import sys
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response


def serve(body: bytes, port: int) -> None:
    app = FastAPI()

    @app.post("/compositionality")
    async def constant() -> Response:
        return Response(body, media_type="application/json")

    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning", access_log=False)


if __name__ == "__main__":
    serve(Path(sys.argv[1]).read_bytes(), int(sys.argv[2]))
