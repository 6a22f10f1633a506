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
	loginsPath      = "/etc/logins"
	certificatePath = "/etc/admin"
	checking        = "The users are being set up, and every login is checked on every node."
)

// Configure gives OpenSearch the steps' users and the accounts, and tries each login on every node.
func Configure(look *compose.Request, steps *step.Steps, runs *model.Cluster, base *model.Baseline, stepUsers []setup.User, accounts []model.Account) (r compose.Report) {
	logins, admin := loginsOf(look, runs, base, stepUsers, accounts), given(base, keyConnection)
	proofs, identity := map[string]string{}, step.Salt(base)+string(admin)
	for _, l := range logins {
		proofs[l.Name] = l.proof(base)
		identity += l.Name + proofs[l.Name] + strconv.FormatBool(l.Inherited)
	}
	subject := model.Digest(identity)
	if base.Journal.Runs[step.Configure].Done(subject + trustSuffix(steps.Served.CA)) {
		return r
	}
	// With a node down, a login must still be revocable, and a drain needs its user. That run proves less, so another follows.
	thorough, urgent := base.TakesLogins(), base.Answering() && (base.Journal.Equipped != "" || base.Shrinking(runs))
	if thorough {
		subject += trustSuffix(steps.Served.CA)
	}
	var state step.State
	if steps.Equipment != "" && (thorough || urgent) {
		state = steps.Run(step.Task{Name: step.Configure, Subject: subject, Job: func() batchv1.JobSpec { return configureJob(runs, steps.Served, logins, len(admin) > 0, thorough) }})
	}
	if state.Done() || state.Written {
		for i, l := range logins {
			if slices.Contains(state.Refused, i) {
				delete(proofs, l.Name)
			}
		}
		steps.Journal.Equipped, steps.Journal.Logins = steps.Equipment, proofs
	}
	switch r.Findings = state.Trouble; {
	case state.Done() && thorough:
	case state.Failed() && thorough:
		r.Fail(v1alpha1.ReasonConfigureFailed, "The logins of %s do not all work: %s. Correct that, or the Secrets that the spec names. It is tried again.", runs.ClusterRef(), state.Why())
	case state.Message != "":
		r.Wait(v1alpha1.ReasonConfiguring, "%s So far, %s. If this lasts, check that pods in the namespace can reach the nodes.", checking, state.Why())
	default:
		r.Wait(v1alpha1.ReasonConfiguring, checking)
	}
	return r
}

func loginsOf(look *compose.Request, runs *model.Cluster, base *model.Baseline, stepUsers []setup.User, accounts []model.Account) (logins []login) {
	passwords := base.Composed[step.KeyPasswords].SecretData()
	for _, user := range stepUsers {
		logins = append(logins, login{user, runs.Child(step.KeyPasswords), user.Name, passwords[user.Name]})
	}
	for _, a := range accounts {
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

func configureJob(runs *model.Cluster, served model.Served, logins []login, checkAdmin, thorough bool) batchv1.JobSpec {
	var (
		args    []string
		sources []corev1.VolumeProjection
	)
	project := func(secret, key, username string) {
		sources = append(sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Items: []corev1.KeyToPath{{Key: key, Path: username}},
		}})
	}
	for _, l := range logins {
		args = append(args, "--user="+model.JSON(l.User))
		project(l.secret, l.key, l.Name)
	}
	if checkAdmin {
		args = append(args, "--check="+upstream.AdminUsername)
		project(runs.AdminConnectionSecret(), model.PasswordKey, upstream.AdminUsername)
	}
	job := step.Calling(runs, served.HTTPSecret, served.Host, step.Configure, append(args, "--every-node="+strconv.FormatBool(thorough))...)
	step.Mount(&job.Template.Spec, "logins", loginsPath, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}})
	step.Mount(&job.Template.Spec, "admin", certificatePath, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: served.AdminSecret}})
	return job
}

func trustSuffix(ca []byte) string { return "/" + model.Digest(string(ca)) }

// trusted keeps the CA that clients had beside a new one, until Configure has found the new one on every node.
func trusted(base *model.Baseline, ca []byte) []byte {
	earlier, run := base.Composed[keyConnection].SecretData()[model.CAKey], base.Journal.Runs[step.Configure]
	switch {
	case len(ca) == 0 || len(earlier) == 0 || !base.Answering() && !base.Nodes.Whole || run.Done(run.Subject) && strings.HasSuffix(run.Subject, trustSuffix(ca)):
		return ca
	case bytes.Contains(earlier, ca):
		return earlier
	}
	return slices.Concat(ca, []byte("\n"), earlier)
}
