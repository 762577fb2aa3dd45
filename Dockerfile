FROM python:3.11-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium tesseract-ocr tesseract-ocr-eng \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 intel \
    && install -d -o intel /data

# Give the address of PyTorch's CPU index to spare gigabytes of CUDA.
# That index lags behind PyPI, so torch's own dependencies are left to the next install.
ARG TORCH_INDEX=
WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir ${TORCH_INDEX:+--no-deps --index-url "$TORCH_INDEX"} --constraint requirements.txt torch
COPY pyproject.toml README.md ./
COPY intel_pipeline intel_pipeline
RUN pip install --no-cache-dir --constraint requirements.txt . && python -m spacy download en_core_web_sm

USER intel
ENV INTEL_HOME=/data/home INTEL_CACHE=/data/cache HF_HOME=/data/models INTEL_LOG_FORMAT=json
ENTRYPOINT ["intel"]
