FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/nell && /opt/nell/bin/pip install --no-cache-dir '/source[s3]'

FROM python:3.11-slim-bookworm
COPY --from=build /opt/nell /opt/nell
# A new volume takes the owner of the folder that it covers.
RUN useradd --uid 1000 --create-home nell && install -d -o nell -g nell /store /cache
USER nell
WORKDIR /home/nell
ENV PATH=/opt/nell/bin:$PATH PYTHONUNBUFFERED=1 NELL_STORE=/store HF_HOME=/cache/models NUMBA_CACHE_DIR=/cache/numba
EXPOSE 8000
CMD ["nell", "serve", "--host", "0.0.0.0", "--port", "8000"]
