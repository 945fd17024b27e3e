FROM python:3.11-slim

WORKDIR /src
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home loregraph \
    && install --directory --owner loregraph /data

USER loregraph
WORKDIR /data
ENV KG_HOME=/data/home KG_CACHE=/data/cache
EXPOSE 8000
CMD ["kg", "serve", "--host", "0.0.0.0", "--port", "8000"]
