# Checks the form of your answers and runs your programs' public examples. Green does not mean right: there is no key here.
# Confere a forma das respostas e roda os exemplos públicos dos programas. Verde não quer dizer certo: não há gabarito aqui.
name: Check / Conferir

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

env:
  ANSWERS: answers.txt
  LIBRARIES: ""  # allow_libraries: "pandas scikit-learn"

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Install / Instalar
        id: install
        run: |
          read -ra libraries <<< "$LIBRARIES"
          python -P -m pip install --quiet .github/bayesdrill-*.whl "${libraries[@]}"

      - name: Form of the answers / Forma das respostas
        shell: bash
        run: |
          for saved in my-answers-*.txt minhas-respostas-*.txt; do  # what the sheet saves
            if [ -f "$saved" ]; then ANSWERS="$saved"; fi
          done
          bayesdrill check "$ANSWERS" 2>&1 | tee "$RUNNER_TEMP/report" || status=$?
          sed 's/^/    /' "$RUNNER_TEMP/report" >> "$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"

      - name: Public examples / Exemplos públicos
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          shopt -s nullglob
          examples=(test_*.py)
          if [ "${#examples[@]}" -gt 0 ]; then python -P -m pytest -q "${examples[@]}"; fi
