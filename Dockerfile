FROM node:26-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
WORKDIR /app
COPY --from=build /app/package.json /app/mapper.example.xml ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/public public
COPY --from=build /app/sample sample
RUN mkdir /data && chown node:node /data

# /data holds mapper.xml, and beside it the catalogues, the log and public/robots.txt.
USER node
WORKDIR /data
VOLUME /data
# Stylesheets are compiled in TMPDIR. With that in the volume, the root can be read-only.
ENV SITEMAPPER_HOST=0.0.0.0 SITEMAPPER_PORT=8080 TMPDIR=/data
EXPOSE 8080
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.SITEMAPPER_PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve"]
