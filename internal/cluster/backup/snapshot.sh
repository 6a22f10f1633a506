# shellcheck shell=bash
: "${KEEP:?}"

# With the UUID in each name, a re-created cluster never prunes its forerunner's snapshots.
about=$(api GET '/?filter_path=cluster_uuid')
[[ $about =~ \"cluster_uuid\"\ ?:\ ?\"([A-Za-z0-9_-]{20,})\" ]] || die "The cluster has not formed: $about"
prefix=scheduled-${BASH_REMATCH[1],,}-
name=$prefix$(date -u +%Y%m%d-%H%M%S)

result=$(api PUT "/_snapshot/$REPOSITORY/$name?wait_for_completion=true&filter_path=snapshot.state,snapshot.shards,snapshot.failures.reason") ||
  die "Snapshot $name failed, so nothing is pruned."
[[ $result == *'"state":"SUCCESS"'* ]] || die "Snapshot $name is incomplete, so nothing is pruned: $result"
echo "Took snapshot $name."

existing=$(snapshots)
kept=1
while read -r snapshot status; do
  [[ $snapshot != "$name" && $status != IN_PROGRESS && $snapshot =~ ^"$prefix"[0-9]{8}-[0-9]{6}$ ]] || continue
  if [[ $status == SUCCESS ]] && ((kept < KEEP)); then
    kept=$((kept + 1))
  else
    api DELETE "/_snapshot/$REPOSITORY/$snapshot" >/dev/null
    echo "Pruned snapshot $snapshot."
  fi
done <<<"$existing"
