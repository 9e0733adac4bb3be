# The image of the workers and the scheduler in docker-compose.yml.
FROM python:3.11.14-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
COPY . .
# The lock file's versions, but with PyTorch's CPU build, which is gigabytes smaller and has other hashes.
RUN grep '^[a-z]' requirements.lock | tr -d '\\' > /versions.txt \
    && uv venv /opt/ppigraph \
    && uv pip install --python /opt/ppigraph --no-cache --compile-bytecode --torch-backend cpu \
        --constraints /versions.txt ".[esm]"

FROM python:3.11.14-slim-bookworm
COPY --from=build /opt/ppigraph /opt/ppigraph
RUN useradd --create-home --uid 1000 ppigraph && install -d -o ppigraph -g ppigraph /workspace
USER ppigraph
WORKDIR /workspace
ENV PATH=/opt/ppigraph/bin:$PATH PPIGRAPH_WORKSPACE=/workspace HF_HOME=/workspace/cache/huggingface
CMD ["ppigraph", "worker"]
