package access

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/cluster/step"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	loginsPath = "/etc/logins"
	checking   = "The users are being set up, with any sign-in and templates, and every login is checked on every node."
)

// Setup is all that the Configure step is given.
type Setup struct {
	StepUsers []setup.User
	Accounts  []model.Account
	Orders    []step.Orders
}

// Configure gives OpenSearch its users and the other features' orders, and tries each login on every node.
func Configure(look *compose.Request, steps *step.Steps, runs *model.Cluster, base *model.Baseline, s Setup) (r compose.Report) {
	logins, admin := loginsOf(look, runs, base, s), given(base, keyConnection)
	proofs, identity := map[string]string{}, step.Salt(base)+string(admin)
	for _, orders := range s.Orders {
		identity += strings.Join(orders.Args, " ") + orders.Digest
	}
	for _, l := range logins {
		proofs[l.Name] = l.proof(base)
		identity += l.Name + proofs[l.Name] + strconv.FormatBool(l.Inherited)
	}
	subject := model.Digest(identity)
	if base.Journal.Runs[step.Configure].Done(subject + trustSuffix(steps.Served.CA)) {
		return r
	}
	// With a node down, a login must still be revocable, and a drain needs its user. That run proves less, so another follows.
	// It cannot wait for the operator's health: under sign-in, an upload leaves the operator's own login with no role.
	thorough, urgent := base.TakesLogins(), base.Nodes.Ready > 0 && (base.Journal.Equipped != "" || base.Formed() && (base.Shrinking(runs) || base.Nodes.Whole && !base.Serving()))
	// A lone node is ready before it can be logged in to, and the operator would not look again for half a minute.
	urgent = urgent || runs.Lone() && base.Nodes.Whole && !base.Answering()
	thorough = thorough && (base.Nodes.Current || !slices.ContainsFunc(s.Orders, func(o step.Orders) bool { return o.AfterRestart }))
	if thorough {
		subject += trustSuffix(steps.Served.CA)
	}
	var state step.State
	if steps.Equipment != "" && (thorough || urgent) {
		state = steps.Run(step.Task{Name: step.Configure, Subject: subject, Job: func() batchv1.JobSpec {
			return configureJob(runs, steps.Served, logins, s.Orders, len(admin) > 0, thorough)
		}})
	}
	if state.Written {
		for i, l := range logins {
			if slices.Contains(state.Refused, i) {
				delete(proofs, l.Name)
			}
		}
		steps.Journal.Equipped, steps.Journal.Logins, steps.Journal.Indexed = steps.Equipment, proofs, state.Indexed
	}
	switch r.Findings = state.Trouble; {
	case state.Done() && thorough:
	case state.Failed() && thorough:
		r.Fail(v1alpha1.ReasonConfigureFailed, "%s is not set up as its spec says: %s. Correct the spec, or the Secrets that it names. It is tried again.", runs.ClusterRef(), state.Why())
	case state.Message != "":
		r.Wait(v1alpha1.ReasonConfiguring, "%s So far, %s. If this lasts, check that pods in the namespace can reach the nodes.", checking, state.Why())
	default:
		r.Wait(v1alpha1.ReasonConfiguring, checking)
	}
	return r
}

func loginsOf(look *compose.Request, runs *model.Cluster, base *model.Baseline, s Setup) (logins []login) {
	passwords := base.Composed[step.KeyPasswords].SecretData()
	for _, user := range s.StepUsers {
		logins = append(logins, login{user, runs.Child(step.KeyPasswords), user.Name, passwords[user.Name]})
	}
	for _, a := range s.Accounts {
		// An application that knows its password must not get in while the Secrets are withheld.
		if !a.Unused && !base.Memory.Recovering {
			l := loginOf(look, runs, base, a)
			if l.Inherited = isInherited(base, a.Name); len(l.password) > 0 {
				logins = append(logins, l)
			}
		}
	}
	return logins
}

func configureJob(runs *model.Cluster, served model.Served, logins []login, others []step.Orders, checkAdmin, thorough bool) batchv1.JobSpec {
	var all step.Orders
	for _, l := range logins {
		all.Order("user", l.User)
		all.Files = append(all.Files, step.Projected(l.secret, l.key, l.Name))
	}
	if checkAdmin {
		all.Args = append(all.Args, "--check="+upstream.AdminUsername)
		all.Files = append(all.Files, step.Projected(runs.AdminConnectionSecret(), model.PasswordKey, upstream.AdminUsername))
	}
	all.Order("thorough", thorough)
	for _, orders := range others {
		all.Args, all.Files = append(all.Args, orders.Args...), append(all.Files, orders.Files...)
	}
	job := step.Calling(runs, served.HTTPSecret, served.Host, step.Configure, all.Args...)
	step.Mount(&job.Template.Spec, "logins", loginsPath, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: all.Files}})
	return step.Certified(job, served)
}

func trustSuffix(ca []byte) string { return "/" + model.Digest(string(ca)) }

// Trusted keeps the CA that clients had beside a new one, until Configure has found the new one on every node.
func Trusted(base *model.Baseline, ca []byte) []byte {
	earlier, run := base.Composed[keyConnection].SecretData()[model.CAKey], base.Journal.Runs[step.Configure]
	switch {
	case len(ca) == 0 || len(earlier) == 0 || !base.Answering() && !base.Nodes.Whole || run.Done(run.Subject) && strings.HasSuffix(run.Subject, trustSuffix(ca)):
		return ca
	case bytes.Contains(earlier, ca):
		return earlier
	}
	return slices.Concat(ca, []byte("\n"), earlier)
}
