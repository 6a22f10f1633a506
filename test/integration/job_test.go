//go:build integration

package integration

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/internal/job/report"
	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/sim"
)

// job runs the command of a composed Job, with its environment and files, as a kubelet would.
type job struct {
	t         *testing.T
	args, env []string
	// adapt changes how the program is started.
	adapt func(*exec.Cmd)
}

func newJob(t *testing.T, n *node, p *sim.Plane, podSpec any) *job {
	t.Helper()
	pod := object.As[corev1.PodSpec](podSpec)
	secret := func(name string) map[string]string { return object.Data(p.Get("Secret shop/" + name)) }
	j := &job{t: t, args: pod.Containers[0].Command[1:], env: []string{"PATH=" + os.Getenv("PATH")}}
	for _, arg := range pod.Containers[0].Args {
		j.args = append(j.args, strings.ReplaceAll(arg, "$$", "$"))
	}
	for _, v := range pod.Containers[0].Env {
		if v.ValueFrom != nil && v.ValueFrom.SecretKeyRef != nil {
			v.Value = secret(v.ValueFrom.SecretKeyRef.Name)[v.ValueFrom.SecretKeyRef.Key]
		}
		j.env = append(j.env, v.Name+"="+v.Value)
	}
	config := t.TempDir()
	if j.args[0] == "inspect" {
		j.args = append(j.args, "--config="+config)
	}
	for _, volume := range pod.Volumes {
		dir := t.TempDir()
		switch volume.Name {
		case "ca":
			j.env = append(j.env, "OPENSEARCH_ADDRESS="+n.address, "OPENSEARCH_CA="+caFile(t, secret(volume.Secret.SecretName)["ca.crt"]))
			j.args = append(j.args, "--patience=0s")
		case "admin":
			for key, value := range secret(volume.Secret.SecretName) {
				object.Check(os.WriteFile(filepath.Join(dir, key), []byte(value), 0o600))
			}
			j.args = append(j.args, "--certificate="+dir)
		case "logins":
			for _, source := range volume.Projected.Sources {
				item := source.Secret.Items[0]
				object.Check(os.WriteFile(filepath.Join(dir, item.Path), []byte(secret(source.Secret.Name)[item.Key]), 0o600))
			}
			j.args = append(j.args, "--logins="+dir)
		default:
			if volume.ConfigMap != nil {
				writeFiles(config, volume.Name, p.Get("ConfigMap shop/"+volume.ConfigMap.Name))
			}
		}
	}
	return j
}

// writeFiles mounts a copy of spec.files, by the name of its volume.
func writeFiles(config, volume string, configMap *object.Object) {
	dir := filepath.Join(config, "files", strings.TrimPrefix(volume, "files-"))
	object.Check(os.MkdirAll(dir, 0o755))
	for key, content := range object.As[map[string][]byte](configMap.Object["binaryData"]) {
		object.Check(os.WriteFile(filepath.Join(dir, key), content, 0o644))
	}
}

// stepJob holds up a step's Job in the simulation, and returns it to be run for real.
func stepJob(t *testing.T, n *node, p *sim.Plane, name string) *job {
	t.Helper()
	if _, held := p.Steps.Reports[name]; !held {
		hold(p, name)
		defer delete(p.Steps.Reports, name)
	}
	return newJob(t, n, p, object.At(p.Run().Job(name), "spec.template.spec"))
}

// hold keeps a step's Jobs running in the simulation.
func hold(p *sim.Plane, name string) *sim.Plane {
	if p.Steps.Reports == nil {
		p.Steps.Reports = map[string]report.Report{}
	}
	p.Steps.Reports[name] = report.Report{}
	return p
}

func caFile(t *testing.T, pem string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ca.crt")
	object.Check(os.WriteFile(path, []byte(pem), 0o600))
	return path
}

func (j *job) repository() string {
	const flag = "--repository="
	return strings.TrimPrefix(j.args[slices.IndexFunc(j.args, func(arg string) bool { return strings.HasPrefix(arg, flag) })], flag)
}

// start takes flags, which replace the Job's own, and variables. It returns the process, and a wait for its report.
func (j *job) start(changes ...string) (*os.Process, func() report.Report) {
	file := filepath.Join(sharedDir(j.t), "report")
	command := exec.CommandContext(j.t.Context(), object.Path(".cache", "bin", "function-opensearch"), append(slices.Clone(j.args), "--report-file="+file)...)
	command.Env = slices.Clone(j.env)
	for _, change := range changes {
		if name, _, _ := strings.Cut(change, "="); strings.HasPrefix(name, "--") {
			command.Args = append(slices.DeleteFunc(command.Args, func(arg string) bool { return strings.HasPrefix(arg, name+"=") }), change)
		} else {
			command.Env = append(command.Env, change)
		}
	}
	var output bytes.Buffer
	if command.Stdout, command.Stderr = &output, &output; j.adapt != nil {
		j.adapt(command)
	}
	object.Check(command.Start())
	return command.Process, func() (result report.Report) {
		j.t.Helper()
		exit := command.Wait()
		text, _ := os.ReadFile(file)
		if json.Unmarshal(text, &result) != nil || (exit != nil) != (result.Outcome == report.Failed) {
			j.t.Fatalf("it ended with %v and the report %q:\n%s", exit, text, output.String())
		}
		return result
	}
}

func (j *job) ends(outcome report.Outcome, why string, changes ...string) report.Report {
	j.t.Helper()
	_, wait := j.start(changes...)
	result := wait()
	if result.Outcome != outcome || !strings.Contains(result.Message, why) {
		j.t.Fatalf("got %+v, want %s with %q", result, outcome, why)
	}
	return result
}

func (j *job) succeeds(changes ...string) {
	j.t.Helper()
	j.ends(report.Done, "", changes...)
}

func (j *job) fails(why string, changes ...string) {
	j.t.Helper()
	j.ends(report.Failed, why, changes...)
}
