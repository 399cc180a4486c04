ARG BUILD_IMAGE
ARG RUN_IMAGE

FROM ${BUILD_IMAGE:-rust:1.95-bookworm} AS build
ARG CARGO_PROFILE
WORKDIR /src
COPY . .
# The image gets the two programs and the C libraries that they link, and so no shell. Time zones
# and root certificates are compiled in.
RUN profile="${CARGO_PROFILE:-release}" \
    && cargo build --locked --workspace --profile "$profile" \
    && built="${CARGO_TARGET_DIR:-target}/$([ "$profile" = dev ] && echo debug || echo "$profile")" \
    && mkdir -p /image/usr/local/bin /data \
    && cp "$built/butler" "$built/research-worker" /image/usr/local/bin/ \
    && cp --parents --dereference --update $(ldd /image/usr/local/bin/* | grep -o '/lib[^ ]*\.so[^ ]*' | sort -u) /image/

FROM ${RUN_IMAGE:-scratch}
COPY --from=build /image/ /
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV BUTLER_HOME=/data PATH=/usr/local/bin
# Has glibc give back what a large import or report took.
ENV MALLOC_MMAP_THRESHOLD_=131072
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD ["butler", "health"]
ENTRYPOINT ["butler"]
CMD ["run"]
