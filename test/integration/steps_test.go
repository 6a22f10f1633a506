//go:build integration

package integration

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/pki"
	"github.com/functionopensearch/function-opensearch/test/process"
	"github.com/functionopensearch/function-opensearch/test/shop"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

// stepRig is the last two nodes of a simulated cluster of four, for real. Only the first holds a vote at the start.
type stepRig struct {
	stays, leaves *node
	plane         *sim.Plane
	password      string
}

func TestSteps(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			repository := sharedDir(t)
			shared := "\npath.repo: " + repository + "\ncluster.initial_cluster_manager_nodes: [search-nodes-2]\ncluster.info.update.interval: 10s\n"
			r := &stepRig{stays: newNode(t, version, "node.name: search-nodes-2"+shared)}
			r.leaves = newNode(t, version, "node.name: search-nodes-3"+shared+"discovery.seed_hosts: ['"+r.stays.transport+"']\n")
			r.leaves.Start()
			r.stays.start()
			process.Eventually(t, r.leaves.started)
			r.stays.register("snapshots", repository, "")
			r.plane = shop.Live(t).Create(shop.XR("{version: " + version + ", nodes: 4, podDisruptionBudget: {maxUnavailable: 1}, users: [{name: app, indices: [a]}], " + shop.Snapshots + "}"))

			r.testConfigure(t)
			r.testSnapshot(t)
			r.testWatch(t)
			r.testDrain(t)
			r.testCutOff(t)
		})
	}
}

func (r *stepRig) testConfigure(t *testing.T) {
	t.Helper()
	configure := stepJob(t, r.stays, r.plane, "configure")
	configure.fails("user admin cannot log in on node search-nodes-")
	r.stays.upload(r.plane)
	r.password = object.Data(r.plane.Composed("connection"))["password"]
	configure.ends(report.Waiting, "certificate", "OPENSEARCH_CA="+caFile(t, pki.NewCA("successor").PEM()))
	configure.succeeds()
	configure.succeeds()
	object.Equal(t, r.leaves.statusAs("search-app", object.Data(r.plane.Run().ExpectReady().Composed("connection-app"))["password"], "/"), "200")
	r.stays.fill("a", 0, 10)
}

func (r *stepRig) testSnapshot(t *testing.T) {
	t.Helper()
	spec := r.plane.XR.DeepCopy().Object["spec"]
	stepJob(t, r.stays, r.plane.Edit("{version: 3.6.0}"), "snapshot").succeeds()
	if taken := r.stays.snapshots("SUCCESS"); len(taken) != 1 || !strings.HasPrefix(taken[0], "before-3.6.0-") {
		t.Errorf("got the snapshots %q", taken)
	}
	r.plane.XR.Object["spec"] = spec
}

func (n *node) set(entries string) {
	n.t.Helper()
	n.do("PUT", "/_cluster/settings", `{"persistent": {`+strings.ReplaceAll(entries, "~", "cluster.routing.allocation.")+`}}`)
}

func (r *stepRig) testWatch(t *testing.T) {
	t.Helper()
	watch, known := stepJob(t, r.stays, r.plane, "watch"), "{}"
	watch.args = append(watch.args, "--repository=")
	// sees runs Watch again and again, as the function does.
	sees := func(want report.Sight) {
		t.Helper()
		process.Eventually(t, func() error {
			seen := *watch.ends(report.Waiting, "", "--every=200ms", "--for=3s", "--known="+known).Sight
			if known = asJSON(seen); seen != want {
				return errors.New("it sees " + known)
			}
			return nil
		})
	}
	sees(report.Sight{Outside: "search-nodes-0"})
	watch.args = append(watch.args, "--pool=search-nodes=0")
	sees(report.Sight{})

	running, wait := watch.start("--every=10ms", "--known={}")
	time.Sleep(5 * time.Second)
	peak := process.MiB(running, "VmHWM")
	if t.Logf("Watch took %.1f MiB at most.", peak); peak > 32 {
		t.Error("that is over 32 MiB")
	}
	r.stays.set(`"~disk.threshold_enabled": true, "~disk.watermark.low": "1pb", "~disk.watermark.high": "2b", "~disk.watermark.flood_stage": "1b"`)
	object.Equal(t, wait().Sight, "{watermark: low, node: search-nodes-2}")

	r.stays.set(`"~disk.watermark.high": "1pb", "~disk.watermark.flood_stage": "1pb"`)
	process.Eventually(t, func() error {
		if seen := watch.ends(report.Waiting, "", "--every=200ms", "--known={}").Sight; seen.Block == "" || seen.Watermark != "flood_stage" {
			return fmt.Errorf("it sees %+v", seen)
		}
		return nil
	})
	r.stays.set(`"~disk.threshold_enabled": false, "~disk.watermark.*": null, "cluster.blocks.create_index": null`)
	r.stays.do("PUT", "/*/_settings?expand_wildcards=all", `{"index.blocks.read_only_allow_delete": null}`)
	sees(report.Sight{})

	r.stays.set(`"~enable": "primaries"`)
	r.stays.fill("b", 0, 10)
	sees(report.Sight{Recovering: true})
	r.stays.set(`"~enable": null`)
	sees(report.Sight{})
}

func (r *stepRig) testDrain(t *testing.T) {
	t.Helper()
	exclusions := func() any {
		return []any{
			r.stays.get("/_cluster/settings?filter_path=persistent.cluster.routing.allocation.exclude._name").Object,
			object.At(r.stays.get("/_cluster/state/metadata"), "metadata.cluster_coordination.voting_config_exclusions.0.node_name"),
		}
	}
	const theirs = "{persistent: {cluster: {routing: {allocation: {exclude: {_name: %s}}}}}}"
	r.stays.set(`"~exclude._name": "theirs"`)
	r.stays.do("PUT", "/lone", `{"settings": {"number_of_shards": 4, "number_of_replicas": 0}}`)
	r.stays.fill("lone", 0, 1000)
	drain := stepJob(t, r.stays, r.plane.Edit("{nodes: 3}"), "drain")
	process.Eventually(t, func() error {
		if why := drain.ends(report.Waiting, "", "--patience=3s").Message; !strings.Contains(why, "(same_shard)") {
			return errors.New(why)
		}
		return nil
	})
	// This is how the operator ends a drain of its own.
	r.stays.do("PUT", "/_cluster/settings", `{"transient": {"cluster.routing.allocation.exclude._name": "other"}}`)
	r.stays.do("PUT", "/*/_settings?expand_wildcards=all", `{"index.auto_expand_replicas": false, "index.number_of_replicas": 0}`)
	drain.succeeds("--patience=1m")
	drain.succeeds()
	object.Equal(t, exclusions(), "["+fmt.Sprintf(theirs, "'theirs,search-nodes-3'")+", search-nodes-3]")
	if shards := r.stays.do("GET", "/_cat/shards?h=node", ""); strings.Contains(shards, "search-nodes-3") {
		t.Errorf("the node still has shards:\n%s", shards)
	}

	stepJob(t, r.stays, r.plane.Edit("{nodes: 4}"), "drain").succeeds()
	object.Equal(t, exclusions(), "["+fmt.Sprintf(theirs, "theirs")+", null]")
}

// testCutOff takes the manager away from the other node.
func (r *stepRig) testCutOff(t *testing.T) {
	t.Helper()
	if err := errors.Join(r.leaves.ready(r.password), r.leaves.ready("on its way")); err != nil {
		t.Errorf("a node that has joined is not ready: %v", err)
	}
	r.stays.Kill()
	process.Eventually(t, func() error {
		if r.leaves.ready(r.password) == nil {
			return errors.New("a node with no manager is ready")
		}
		return r.leaves.started()
	})
}
