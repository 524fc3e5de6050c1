# The image in which the Action installs and measures a store. The base is Debian with Python 3.11+.
ARG MEMSUITE_BASE_IMAGE=python:3.11-slim-bookworm

FROM ${MEMSUITE_BASE_IMAGE} AS suite
COPY . /action
# pip fetches only uv, which is several times quicker at the rest. The steps cannot write bytecode,
# so what they import is compiled here. PostgreSQL wants its user to have a name. A new volume takes
# the owner of the folder that it covers. A checkout may be mounted under /root.
RUN cd /action \
    && python -m venv --without-pip /venv \
    && python -m pip install --quiet --disable-pip-version-check --no-cache-dir \
        --root-user-action ignore --target /venv/lib/python3.*/site-packages \
        --constraint requirements/runtime.txt uv \
    && /venv/bin/python -m uv pip install --quiet --no-cache --no-deps \
        --requirements requirements/runtime.txt \
    && /venv/bin/python -E -c 'import memsuite_core.action.steps.main, \
        memsuite_core.action.steps.check, memsuite_core.cli.check' \
    && /venv/bin/python -m compileall -q memsuite_core/worker \
    && find . ! -perm -o=r -exec chmod a+rX {} + \
    && echo 'memsuite:x:10001:10001::/tmp:/bin/sh' >>/etc/passwd \
    && echo 'memsuite:x:10001:' >>/etc/group \
    && install --directory --owner 10001 /checkout /cache /out \
    && { find /root -maxdepth 0 -perm -o=x | grep -q . || { rm -rf /root && mkdir -m 755 /root; }; }

FROM suite AS with-system-packages
ARG SYSTEM_PACKAGES=""
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o Dpkg::Use-Pty=0 ${SYSTEM_PACKAGES} \
    && rm -rf /var/lib/apt/lists/*
