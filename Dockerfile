FROM python:3.12-slim AS build
ARG EXTRAS=postgres
COPY . /source
RUN python -m venv /opt/tidings \
    && /opt/tidings/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[$EXTRAS]"

FROM python:3.12-slim
COPY --from=build /opt/tidings /opt/tidings
RUN useradd --create-home --uid 10001 tidings && install -d -o tidings /data /cache
ENV PATH=/opt/tidings/bin:$PATH TIDINGS_HOME=/data TIDINGS_CACHE=/cache
USER tidings
VOLUME ["/data", "/cache"]
EXPOSE 8000
CMD ["tidings", "serve", "--host", "0.0.0.0"]
