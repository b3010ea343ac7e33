# docker compose up                      serves the starter corpus on http://127.0.0.1:8000
# CORPUS=/data/trec docker compose up    serves that folder or file
# docs/deployment.md has the other variables.

x-image: &image
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

# A variable without a value is passed on only if it is set.
x-environment: &environment
  COMPOSITIONALITY_INDEX: /data/index
  COMPOSITIONALITY_CONDA_CHANNEL:
  COMPOSITIONALITY_CONTACT:
  COMPOSITIONALITY_DICTIONARIES:
  COMPOSITIONALITY_DICTIONARY_FOLDER:
  COMPOSITIONALITY_ENCODER:
  COMPOSITIONALITY_NLTK_INDEX:
  COMPOSITIONALITY_USE_ENCODER:
  COMPOSITIONALITY_WIKIPEDIA_URL:
  HF_ENDPOINT:
  HF_HUB_OFFLINE:
  HF_TOKEN:
  HTTP_PROXY:
  HTTPS_PROXY:
  NO_PROXY:
  REQUESTS_CA_BUNDLE:
  SSL_CERT_FILE:
  http_proxy:
  https_proxy:
  no_proxy:

services:
  index:
    <<: *image
    entrypoint: [sh, /usr/local/bin/index-once.sh, /corpus]
    environment:
      <<: *environment
      CORPUS:
      CORPUS_NAME:
      INDEX_OPTIONS:
    healthcheck:
      disable: true
    volumes:
      - cache:/cache
      - user-data:/user-data
      - index:/data
      # A mount cannot be optional, so an empty volume stands in where CORPUS is unset.
      - ${CORPUS:-no-corpus}:/corpus:ro
      - ${MODELS:-no-models}:/models:ro

  api:
    <<: *image
    depends_on:
      index:
        condition: service_completed_successfully
    deploy:
      replicas: ${REPLICAS:-2}
    environment:
      <<: *environment
      # Without a key, other sites' pages must not reach the published port under their own names.
      COMPOSITIONALITY_ALLOWED_HOSTS: api,proxy,${COMPOSITIONALITY_ALLOWED_HOSTS:-}
      COMPOSITIONALITY_API_KEY:
      COMPOSITIONALITY_CORS_ORIGINS:
      COMPOSITIONALITY_EXAMPLES:
      # Only the proxy reaches a replica, so its word on a client's address holds.
      FORWARDED_ALLOW_IPS: "*"
    restart: unless-stopped
    # A little more than `serve` gives the requests in flight.
    stop_grace_period: 310s
    volumes:
      - cache:/cache
      - user-data:/user-data
      - index:/data:ro
      - ${MODELS:-no-models}:/models:ro

  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    depends_on:
      api:
        condition: service_healthy
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8080
    restart: unless-stopped
    stop_grace_period: 310s
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro

volumes:
  cache:
  index:
  no-corpus:
  no-models:
  user-data:
