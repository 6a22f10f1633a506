package access

import (
	"bytes"
	"cmp"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// Admin is the state of the admin's password.
type Admin struct {
	compose.Report

	// Memory is for the record.
	Memory model.Admin
	// working is the password that the nodes take.
	working []byte
}

// CheckAdmin follows a password on its way to the nodes. The operator starts a new
// Job, and then copies the password into its own Secret.
func CheckAdmin(look *compose.Request, want *model.Cluster, base *model.Baseline) (f Admin) {
	r := &f.Report
	wanted, recorded := adminPassword(look, want, base), base.Memory.Admin
	f.Memory, f.working = recorded, wanted
	if base.Cluster == nil {
		checkRetainedPassword(want, base, r, wanted)
		return f
	}
	pending := len(wanted) > 0 && len(recorded.Password) > 0 && !bytes.Equal(wanted, recorded.Password) && look.Live() &&
		(!bytes.Equal(wanted, want.SecretData(look, want.Child(upstream.AdminPasswordSecret))[model.PasswordKey]) || base.Upload == "" || recorded.Uploaded == uploadOf(base.Upload, recorded.Password))
	if pending {
		f.working = recorded.Password
	} else if len(wanted) > 0 && operatorSecret(want, base) == base.Running.Spec.Security.Config.AdminCredentialsSecret.Name {
		if !bytes.Equal(wanted, recorded.Password) {
			f.Memory.Password, f.Memory.PreviousPassword = wanted, recorded.Password
		}
		if base.Upload != "" {
			f.Memory.Uploaded = uploadOf(base.Upload, wanted)
		}
	}

	switch job := want.SecurityJobRef(); {
	case !base.Nodes.Whole:
	case base.Uploading():
		r.Wait(v1alpha1.ReasonConfiguring, "%s is uploading the logins. If this lasts, run `kubectl -n %s logs job/%s`. Deleting the Job runs it again.", job, want.Namespace, job.Name)
	case pending:
		r.Wait(v1alpha1.ReasonConfiguring, "The operator has yet to upload the password in %s. Until it has, the connection Secret holds the one before. If this lasts, read the operator's log.",
			want.SecretRef(credentialsSecret(want)))
	case len(f.working) > 0 && !bytes.Equal(f.working, given(base, keyConnection)) && look.Live() && !base.Memory.Recovering:
		r.Wait(v1alpha1.ReasonConfiguring, checking)
	}
	return f
}

// uploadOf ties a Job to the password that it uploaded.
func uploadOf(job string, password []byte) string { return model.Digest(job + string(password)) }

// operatorSecret is empty if the operator is to generate the password. Old volumes
// would refuse that, and once it has been given a Secret it goes on being given one.
func operatorSecret(want *model.Cluster, base *model.Baseline) string {
	name := string(want.Spec.AdminCredentialsSecret.Name)
	if name == "" && len(base.Memory.Password) > 0 && (base.Gone() || base.Running.Spec.Security.Config.AdminCredentialsSecret.Name != "") {
		return want.RecordRef().Name
	}
	return name
}

// adminPassword returns the password that the operator is to apply, if known.
func adminPassword(look *compose.Request, want *model.Cluster, base *model.Baseline) []byte {
	switch name := operatorSecret(want, base); {
	case name == want.RecordRef().Name:
		return base.Memory.Password
	case name == "" && base.Cluster == nil:
		return nil
	}
	return want.SecretData(look, credentialsSecret(want))[model.PasswordKey]
}

func credentialsSecret(want *model.Cluster) string {
	return cmp.Or(string(want.Spec.AdminCredentialsSecret.Name), want.Child(upstream.AdminPasswordSecret))
}

// checkRetainedPassword keeps re-attachment apart from a change of password. The
// operator logs in with the new one, and is shut out while it recovers the nodes.
func checkRetainedPassword(want *model.Cluster, base *model.Baseline, r *compose.Report, password []byte) {
	if recorded := base.Memory; recorded.Formed && len(recorded.Password) > 0 && len(password) > 0 && !bytes.Equal(password, recorded.Password) && !bytes.Equal(password, recorded.PreviousPassword) {
		r.Fail(v1alpha1.ReasonSecretInvalid, "%s has a password that the retained volumes do not accept. Copy the old one from %s, and change it after the cluster is Ready.",
			want.SecretRef(credentialsSecret(want)), want.RecordRef())
		r.Held = true
	}
}
