FROM python:3.13-slim
COPY . /source
RUN pip install --no-cache-dir /source && rm -rf /source
ENV AFFORD_HOME=/data AFFORD_CACHE=/data/cache
ENTRYPOINT ["afford"]
