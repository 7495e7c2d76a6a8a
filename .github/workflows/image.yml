name: Image

on:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

concurrency: image-${{ github.ref }}

env:
  DOCKER_USERNAME: ${{ secrets.DOCKER_USERNAME }}
  DOCKER_PASSWORD: ${{ secrets.DOCKER_PASSWORD }}
  # The Python bot's name, so that its users' `docker run` lines still work.
  IMAGE: ${{ secrets.DOCKER_USERNAME }}/chatbot-maisonnette

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # Each architecture is built on a machine of its own kind: emulating a Rust build takes hours.
  build:
    needs: test
    strategy:
      matrix:
        include:
          - { arch: amd64, os: ubuntu-24.04 }
          - { arch: arm64, os: ubuntu-24.04-arm }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - name: Build and push
        if: env.DOCKER_USERNAME != '' && env.DOCKER_PASSWORD != ''
        env:
          ARCH: ${{ matrix.arch }}
        run: |
          tag="$IMAGE:$GITHUB_REF_NAME-$ARCH"
          docker build --tag "$tag" .
          docker run --rm "$tag" --version
          docker login --username "$DOCKER_USERNAME" --password-stdin <<< "$DOCKER_PASSWORD"
          docker push "$tag"

  publish:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - name: Name both architectures as one image
        if: env.DOCKER_USERNAME != '' && env.DOCKER_PASSWORD != ''
        run: |
          if [ "$GITHUB_REF_TYPE" = tag ]; then version="${GITHUB_REF_NAME#v}"; else version=latest; fi
          docker login --username "$DOCKER_USERNAME" --password-stdin <<< "$DOCKER_PASSWORD"
          docker buildx imagetools create --tag "$IMAGE:$version" \
            "$IMAGE:$GITHUB_REF_NAME-amd64" "$IMAGE:$GITHUB_REF_NAME-arm64"
