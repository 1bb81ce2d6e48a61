FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/oxo
WORKDIR $SRC/oxo
COPY .clusterfuzzlite/build.sh $SRC/
