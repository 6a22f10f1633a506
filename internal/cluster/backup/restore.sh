# shellcheck shell=bash
: "${SNAPSHOT:?}" "${INDICES:?}"

existing=$(snapshots)
name=
while read -r snapshot status; do
  if [[ $status == SUCCESS && ($SNAPSHOT == latest || $SNAPSHOT == "$snapshot") ]]; then
    name=$snapshot
    break
  fi
done <<<"$existing"
[[ $name ]] || die "The repository has no successful snapshot to be \"$SNAPSHOT\". Check restore.bucket, basePath and snapshot."

# escape prints a name as part of a URL.
escape() {
  local LC_ALL=C i
  for ((i = 0; i < ${#1}; i++)); do printf '%%%02X' "'${1:i:1}"; done
}

# contents FIELD prints one of the snapshot's lists, a name to a line.
contents() {
  local answer line
  answer=$(api GET "/_snapshot/$REPOSITORY/$(escape "$name")?filter_path=snapshots.$1") || return 1
  answer=${answer#*\""$1"\":\[}
  # No index name has a comma or a quote.
  while read -r -d , line; do
    if [[ $line == \"*\"* ]]; then
      line=${line#\"}
      printf '%s\n' "${line%%\"*}"
    fi
  done <<<"$answer,"
}

IFS=, read -r -a patterns <<<"$INDICES"
declare -A matched=()

# selected NAME says whether to restore it. Names that start with a dot are
# OpenSearch's own, the security index among them.
selected() {
  local pattern found=
  for pattern in "${patterns[@]}"; do
    # A new cluster writes these itself, so a bare * leaves them out.
    [[ $pattern == '*' && ($1 == security-auditlog-* || $1 == top_queries-*) ]] && continue
    # shellcheck disable=SC2053 # The pattern is meant to match.
    if [[ $1 != .* && $1 == $pattern ]]; then
      matched[$pattern]=1 found=1
    fi
  done
  [[ $found ]]
}

indices=$(contents indices)
streams=$(contents data_streams)
wanted=()
targets=()
for index in $indices; do
  if selected "$index"; then
    wanted+=("$index") targets+=("$index")
  elif [[ $index =~ ^\.ds-(.+)-[0-9]{6}$ ]] && selected "${BASH_REMATCH[1]}"; then
    wanted+=("$index") targets+=("$index")
  fi
done
for stream in $streams; do
  if selected "$stream"; then wanted+=("$stream"); fi
done
for pattern in "${patterns[@]}"; do
  [[ ${matched[$pattern]:-} ]] || die "Snapshot $name has no index that matches $pattern. Check restore.indices and snapshot."
done

# OpenSearch would overwrite an index that is closed, so look first. One that is
# being recovered from this snapshot was started by an earlier try of this Job.
present=$(api GET '/_cluster/state/metadata?filter_path=metadata.indices.*.state')
started=0
for index in "${targets[@]}"; do
  [[ $present == *"\"$index\":{"* ]] || continue
  sources=$(api GET "/_cat/recovery/$(escape "$index")?h=snapshot") || sources=
  [[ " ${sources//$'\n'/ } " == *" $name "* ]] || die "Index $index already exists, so nothing is restored. Delete it, or leave it out of restore.indices."
  started=$((started + 1))
done
if ((started == 0)); then
  for stream in $streams; do
    if selected "$stream" && [[ $present =~ \"\.ds-"$stream"-[0-9]{6}\" ]]; then
      die "Data stream $stream already exists, so nothing is restored. Delete it, or leave it out of restore.indices."
    fi
  done
  echo "Restoring ${#targets[@]} indices from snapshot $name."
  # The security plugin takes a data stream only with its indices, and then cannot find the stream itself.
  body=$(IFS=, && printf '{"indices":"%s","ignore_unavailable":true,"include_global_state":false}' "${wanted[*]}")
  api POST "/_snapshot/$REPOSITORY/$(escape "$name")/_restore" "$body" >/dev/null
elif ((started < ${#targets[@]})); then
  die "Only some indices of snapshot $name exist, so nothing is restored. Delete them, or leave them out of restore.indices."
fi

while
  running=$(api GET '/_cluster/state/customs?filter_path=restore.snapshots.snapshot') || exit 1
  [[ $running == *"\"$name\""* ]]
do sleep 2; done

# A shard whose restore failed stays unassigned.
for index in "${targets[@]}"; do
  shards=$(api GET "/_cluster/state/routing_table/$(escape "$index")?filter_path=routing_table.indices.*.shards.*.state,routing_table.indices.*.shards.*.primary")
  [[ $shards == *'"primary":true'* && $shards != *'"state":"UNASSIGNED","primary":true'* && $shards != *'"state":"INITIALIZING","primary":true'* ]] ||
    die "Index $index is not whole. Delete the restored indices, then try again."
done
echo "Restored ${#targets[@]} indices from snapshot $name."
