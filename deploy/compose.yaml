# Toolroom with PostgreSQL. Its variables come from the file .env beside this one: see docs/getting-started/install.md.
name: toolroom

services:
  toolroom:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      TOOLROOM_DATABASE_URL: postgres://toolroom@db/toolroom?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
      TOOLROOM_SECRET_KEY: ${TOOLROOM_SECRET_KEY:?put it in deploy/.env}
      TOOLROOM_GRACE: 60s
    ports: ["127.0.0.1:7420:7420"]
    stop_grace_period: 75s
    restart: unless-stopped
    depends_on:
      db: {condition: service_healthy}

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: toolroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
    volumes: ["db:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      # Over TCP, as the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=toolroom]
      interval: 2s
      retries: 30

volumes:
  db:
