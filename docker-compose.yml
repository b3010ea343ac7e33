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
  COMPOSITIONALITY_ENCODER:
  COMPOSITIONALITY_NLTK_INDEX:
  HF_ENDPOINT:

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
      - index:/data
      # A mount cannot be optional, so an empty volume stands in where CORPUS is unset.
      - ${CORPUS:-no-corpus}:/corpus:ro

  api:
    <<: *image
    depends_on:
      index:
        condition: service_completed_successfully
    deploy:
      replicas: ${REPLICAS:-2}
    environment:
      <<: *environment
      COMPOSITIONALITY_API_KEY:
      COMPOSITIONALITY_CORS_ORIGINS:
      COMPOSITIONALITY_EXAMPLES:
    restart: unless-stopped
    stop_grace_period: 1m
    volumes:
      - cache:/cache
      - index:/data:ro

  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    depends_on:
      api:
        condition: service_healthy
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8080
    restart: unless-stopped
    stop_grace_period: 1m
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro

volumes:
  cache:
  index:
  no-corpus:
