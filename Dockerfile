FROM python:3.11-slim-bookworm AS build
ENV PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
# The lock comes first, so that a change to the code reinstalls no dependency.
COPY requirements.lock ./
RUN python -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --no-deps --requirement requirements.lock
COPY . .
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home compositionality \
    && install -d -o compositionality -g compositionality /cache /data /user-data
COPY --from=build /opt/venv /opt/venv
COPY deploy/index-once.sh /usr/local/bin/
ENV PATH=/opt/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    COMPOSITIONALITY_CACHE=/cache \
    COMPOSITIONALITY_ALLOWED_HOSTS=localhost \
    XDG_DATA_HOME=/user-data \
    NUMBA_CACHE_DIR=/cache/kernels
USER 10001:10001
WORKDIR /data
EXPOSE 8000
# With no index named, the first start fetches the starter corpus and indexes it.
HEALTHCHECK --interval=10s --timeout=5s --start-period=20m \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.getenv('COMPOSITIONALITY_PORT') or 8000)); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["compositionality"]
CMD ["serve", "--host", "0.0.0.0"]
