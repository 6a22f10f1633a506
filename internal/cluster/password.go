package cluster

import (
	"bytes"
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

// uploadAnnotation holds the UID of one of the operator's security Jobs. Each
// uploads the admin's password, and drops every other user.
const uploadAnnotation = v1alpha1.Group + "/upload"

// readUpload returns the security Job's UID if it has done its work. Beside a
// mesh's proxy it never completes, and only its own container says so.
func (c *composer) readUpload() string {
	job := c.past.securityJob
	if job == nil || job.Condition("Failed").True() {
		return ""
	}
	if job.Condition("Complete").True() || c.past.running.Status.Initialized && c.readsPods() &&
		slices.ContainsFunc(c.List(upstream.PodKind.Matching(c.namespace, map[string]string{batchv1.ControllerUidLabel: job.Metadata.UID})), updaterSucceeded) {
		return job.Metadata.UID
	}
	return ""
}

func updaterSucceeded(pod *compose.Object) bool {
	return slices.ContainsFunc(upstream.ReadPod(pod).Status.Containers, func(container upstream.ContainerStatus) bool {
		return container.Name == "updater" && container.State.Terminated.Reason == "Completed"
	})
}

func (p *past) uploading() bool {
	return p.securityJob != nil && p.upload == "" && !p.securityJob.Condition("Failed").True()
}

// takesLogins reports whether a login that is written now reaches every node and
// stays. A node that is starting can miss one, but none restarts while health is yellow.
func (p *past) takesLogins() bool {
	return p.serving() && (p.nodes.current || p.running.Status.Health == healthYellow) && !p.upgrading() && !p.uploading()
}

// passwordFromRecord reports whether the operator must take the admin password
// from the record. It would generate a new one, which old volumes refuse.
func (c *composer) passwordFromRecord() bool {
	if c.spec.AdminCredentialsSecret.Name != "" || len(c.past.record.password) == 0 {
		return false
	}
	if c.past.cluster == nil {
		return true
	}
	// Once the operator has been given a Secret, it goes on being given one.
	return c.past.running.Spec.Security.Config.AdminCredentialsSecret.Name != ""
}

// adminPassword returns the password that the operator is to apply, if known.
func (c *composer) adminPassword() []byte {
	if c.passwordFromRecord() {
		return c.past.record.password
	}
	if c.spec.AdminCredentialsSecret.Name == "" && c.past.cluster == nil {
		return nil
	}
	return c.secretData(c.credentialsSecret())[passwordKey]
}

func (m *model) credentialsSecret() string {
	if name := m.spec.AdminCredentialsSecret.Name; name != "" {
		return string(name)
	}
	return m.child(suffixAdminPassword)
}

// passwordPending reports whether the nodes still have the recorded password,
// and not the wanted one. The operator starts a new Job, and then copies the
// password into its own Secret.
func (c *composer) passwordPending() bool {
	wanted, recorded := c.adminPassword(), c.past.record
	if c.past.cluster == nil || len(wanted) == 0 || len(recorded.password) == 0 || bytes.Equal(wanted, recorded.password) {
		return false
	}
	copied := bytes.Equal(wanted, c.secretData(c.child(suffixAdminPassword))[passwordKey])
	upload := c.past.upload
	return (!copied || upload == "" || recorded.Uploaded == uploadOf(upload, recorded.password)) && c.Live()
}

// uploadOf ties a Job to the password that it uploaded.
func uploadOf(job string, password []byte) string { return digest(job + string(password)) }

// workingPassword is the one that the nodes take.
func (c *composer) workingPassword() []byte {
	if c.passwordPending() {
		return c.past.record.password
	}
	return c.adminPassword()
}

// recordPassword keeps the password before too, in case a change is cut short.
func (c *composer) recordPassword(next *record) {
	password := c.adminPassword()
	if c.past.cluster == nil || len(password) == 0 || c.passwordPending() {
		return
	}
	if !bytes.Equal(password, next.password) {
		next.password, next.previousPassword = password, next.password
	}
	if upload := c.past.upload; upload != "" {
		next.Uploaded = uploadOf(upload, password)
	}
}

func (c *composer) assessUpload() {
	job := c.securityJobRef()
	switch {
	case c.past.uploading():
		c.findings.Wait(v1alpha1.ReasonConfiguring, "%s is uploading the logins. If this lasts, run `kubectl -n %s logs job/%s`. Deleting the Job runs it again.", job, c.namespace, job.Name)
	case c.passwordPending():
		c.findings.Wait(v1alpha1.ReasonConfiguring, "The operator has yet to upload the password in %s. Until it has, the connection Secret holds the one before. If this lasts, read the operator's log.",
			c.secretRef(c.credentialsSecret()))
	}
}
