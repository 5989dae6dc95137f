#!/usr/bin/env bash
# Writes manifests/install.yaml from the chart.
set -euo pipefail
cd "$(dirname "$0")/.."

{
  echo "# Generated from manifests/chart by \`make manifests\`. Do not edit."
  cat manifests/namespace.yaml
  helm template placegate manifests/chart --namespace placegate-system --kube-version 1.34.0 | sed '/^$/d; /^# Source: /d'
} >manifests/install.yaml
