name: Set up
description: Installs Node, Python and the packages, builds, and gives Linux a display.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 24
        check-latest: true
        cache: npm
    - uses: actions/setup-python@v6
      with:
        python-version: '3.12'
    - run: npm run build
      shell: bash
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        # Chromium's sandbox needs user namespaces, which Ubuntu gives only to installed programs.
        sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
        Xvfb :99 -screen 0 1600x1000x24 >/dev/null 2>&1 &
        echo DISPLAY=:99 >>"$GITHUB_ENV"
