# Grades a folder of submissions against a sealed copy of the run. Low marks leave it green; a fault turns it red.
# It remembers nothing from one push to the next. To record the grades, pull and run `bayesdrill grade` on your own run.
name: Grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

env:
  SEALED: hw1.sealed        # from `bayesdrill seal hw1`; seal again after changing the settings, roster or a mark
  SUBMISSIONS: submissions  # a folder per student, loose answer files, or an LMS's zip
  TIMES: times.csv          # if it exists: when each student handed in, in columns id and time
  LIBRARIES: ""             # the packages behind allow_libraries, such as "pandas scikit-learn"

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - name: Require a private repository
        env:
          PRIVATE: ${{ github.event.repository.private }}
        run: |
          if [ "$PRIVATE" != true ]; then
            echo "::error::Anyone can read this repository's submissions, logs and artifacts. Make it private."
            exit 1
          fi

      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      # From this file, never by name: bayesdrill is on no package index. `bayesdrill init . --ci` renews it.
      - name: Install
        run: |
          read -ra libraries <<< "$LIBRARIES"
          python -P -m pip install --quiet .github/bayesdrill-*.whl "${libraries[@]}"

      # Only this step has the secret, and it reads no submission.
      - name: Open the run
        env:
          BAYESDRILL_KEY: ${{ secrets.BAYESDRILL_KEY }}
        run: bayesdrill unseal "$SEALED" -o "$RUNNER_TEMP/run"

      - name: Grade
        run: |
          times=()
          if [ -f "$TIMES" ]; then times=(--submission-times="$TIMES"); fi
          # The log quotes students' file names, which must not pass for commands to the runner.
          resume=$(python -P -c 'import secrets; print(secrets.token_hex())')
          echo "::stop-commands::$resume"
          trap 'echo "::$resume::"' EXIT
          # With -c, and = in each option, pytest reads no settings that came with a submission.
          python -P -m pytest -c /dev/null --rootdir=. -p no:cacheprovider -q --tb=no -rE \
            --bayesdrill="$RUNNER_TEMP/run" --submissions="$SUBMISSIONS" "${times[@]}" --only-errors-fail \
            --job-summary="$GITHUB_STEP_SUMMARY" --junitxml="$RUNNER_TEMP/run/results/junit.xml"

      # The rest of results/ stays behind, since feedback, results.json and the report tell keys.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: grades
          path: |
            ${{ runner.temp }}/run/results/grades.csv
            ${{ runner.temp }}/run/results/junit.xml
          if-no-files-found: ignore
          retention-days: 30
