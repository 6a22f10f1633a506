package v1alpha1

// Reason is the cause of a phase. docs/troubleshooting.md explains each.
type Reason string

// Reasons of every kind.
const (
	ReasonAvailable            Reason = "Available"
	ReasonSpecRefused          Reason = "SpecRefused"
	ReasonCRDMissing           Reason = "CRDMissing"
	ReasonNamespaceMissing     Reason = "NamespaceMissing"
	ReasonNamespaceTerminating Reason = "NamespaceTerminating"
	ReasonWaitingForDeletion   Reason = "WaitingForDeletion"
	ReasonWaitingForResource   Reason = "WaitingForResource"
	ReasonTerminating          Reason = "Terminating"
)

// Reasons of a cluster.
const (
	ReasonWaitingForOperator      Reason = "WaitingForOperator"
	ReasonWaitingForCertificate   Reason = "WaitingForCertificate"
	ReasonNodesStarting           Reason = "NodesStarting"
	ReasonScaling                 Reason = "Scaling"
	ReasonUpgrading               Reason = "Upgrading"
	ReasonConfiguring             Reason = "Configuring"
	ReasonRestoring               Reason = "Restoring"
	ReasonSecretMissing           Reason = "SecretMissing"
	ReasonConfigMapMissing        Reason = "ConfigMapMissing"
	ReasonConfigMapInvalid        Reason = "ConfigMapInvalid"
	ReasonSecretInvalid           Reason = "SecretInvalid"
	ReasonAdminCertificateInvalid Reason = "AdminCertificateInvalid"
	ReasonCertificateFailed       Reason = "CertificateFailed"
	ReasonStorageClassMissing     Reason = "StorageClassMissing"
	ReasonVolumePending           Reason = "VolumePending"
	ReasonPodSecurityForbids      Reason = "PodSecurityForbids"
	ReasonServiceAccountMissing   Reason = "ServiceAccountMissing"
	ReasonSecurityJobFailed       Reason = "SecurityJobFailed"
	ReasonComponentFailed         Reason = "ComponentFailed"
	ReasonHealthRed               Reason = "HealthRed"
	ReasonPodUnschedulable        Reason = "PodUnschedulable"
	ReasonImagePullFailed         Reason = "ImagePullFailed"
	ReasonPodCrashLooping         Reason = "PodCrashLooping"
	ReasonBootstrapLooping        Reason = "BootstrapLooping"
	ReasonQuotaExceeded           Reason = "QuotaExceeded"
	ReasonRestoreFailed           Reason = "RestoreFailed"
	ReasonTrying                  Reason = "Trying"
	ReasonTrialFailed             Reason = "TrialFailed"
	ReasonSnapshotting            Reason = "Snapshotting"
	ReasonSnapshotFailed          Reason = "SnapshotFailed"
	ReasonConfigureFailed         Reason = "ConfigureFailed"
	ReasonWritesBlocked           Reason = "WritesBlocked"
	ReasonRouteRefused            Reason = "RouteRefused"
	ReasonStopping                Reason = "Stopping"
	ReasonStopped                 Reason = "Stopped"
)

// Reasons of an installation or a bootstrap.
const (
	ReasonInstalling             Reason = "Installing"
	ReasonWaitingForChart        Reason = "WaitingForChart"
	ReasonChartUnavailable       Reason = "ChartUnavailable"
	ReasonReleaseFailed          Reason = "ReleaseFailed"
	ReasonReleaseSuspended       Reason = "ReleaseSuspended"
	ReasonApprovalRequired       Reason = "ApprovalRequired"
	ReasonSubscriptionFailed     Reason = "SubscriptionFailed"
	ReasonBundleIncompatible     Reason = "BundleIncompatible"
	ReasonWaitingForInstallation Reason = "WaitingForInstallation"
)
