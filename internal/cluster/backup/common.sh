# shellcheck shell=bash
set -euf -o pipefail
: "${OPENSEARCH_URL:?}" "${OPENSEARCH_ADDRESS:?}" "${OPENSEARCH_CA:?}" "${OPENSEARCH_USERNAME:?}" "${OPENSEARCH_PASSWORD:?}"
: "${REPOSITORY:?}" "${PATIENCE_SECONDS:?}"

die() {
  echo "$*" >&2
  exit 1
}

# api METHOD PATH [BODY] prints the answer, and fails unless it is a 200.
api() {
  local answer login
  login=$(printf '%s:%s' "$OPENSEARCH_USERNAME" "$OPENSEARCH_PASSWORD" | base64 -w0)
  # Neither the login nor the body is an argument: one is secret, and one may be long.
  answer=$(printf 'Authorization: Basic %s\n' "$login" | curl --silent --show-error --globoff --noproxy '*' \
    --cacert "$OPENSEARCH_CA" --connect-to "::$OPENSEARCH_ADDRESS" --connect-timeout 10 \
    --header @- --header 'Content-Type: application/json' --request "$1" ${3:+--data @/dev/fd/3} \
    --write-out '\n%{http_code}' "$OPENSEARCH_URL$2" 3< <(printf %s "${3:-}")) || return 1
  if [[ ${answer##*$'\n'} != 200 ]]; then
    echo "$1 ${2%%\?*} answered HTTP ${answer##*$'\n'}: ${answer%$'\n'*}" >&2
    return 1
  fi
  printf '%s\n' "${answer%$'\n'*}"
}

# The operator registers the repository and the user some time after the nodes start.
until api GET "/_snapshot/$REPOSITORY" >/dev/null; do
  ((SECONDS < PATIENCE_SECONDS)) || die "Cannot use repository $REPOSITORY as $OPENSEARCH_USERNAME. The operator's log says why it is not registered."
  sleep 5
done

# snapshots prints "name status" for each snapshot, the newest first.
snapshots() {
  api GET "/_cat/snapshots/$REPOSITORY?h=id,status&s=start_epoch:desc,id:desc"
}
