package backup

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/upstream"
)

const (
	roleVariable = "AWS_ROLE_ARN"
	// The S3 plugin may read no file outside config/, so the token that EKS mounts is of no use.
	tokenDir    = upstream.ConfigDir + "/aws-identity"
	tokenFile   = "token"
	stsAudience = "sts.amazonaws.com"
)

var roleARN = regexp.MustCompile(`^arn:[a-z-]+:iam::[0-9]+:role/[\w+=,.@/-]{1,600}$`)

// Identity is what the nodes need to take their ServiceAccount's IAM role. Without it the plugin takes the host's.
type Identity struct {
	Settings map[string]string
	Env      []v1alpha1.EnvVar
	volumes  []upstream.Volume
}

// identityOf is empty for an account with no role, since the plugin would then fail where it has other credentials.
func identityOf(look *compose.Request, want *model.Cluster, base *model.Baseline) Identity {
	if all := buckets(want); len(all) == 0 || all[0].CredentialsSecret.Name != "" {
		return Identity{}
	}
	account := look.Get(upstream.ServiceAccountKind.Named(want.Namespace, string(want.Spec.ServiceAccountName)))
	role := account.Annotation("eks.amazonaws.com/role-arn")
	// An account that is not to be seen restarts no node.
	for _, v := range base.Running.Spec.Pool(string(want.Spec.PoolName)).Env {
		if account == nil && v.Name == roleVariable {
			role = string(v.Value)
		}
	}
	if !roleARN.MatchString(role) {
		return Identity{}
	}
	token := corev1.ServiceAccountTokenProjection{Audience: stsAudience, Path: tokenFile}
	return Identity{
		// The plugin reads the variables only if it has this setting too.
		Settings: map[string]string{"s3.client." + defaultClient + ".identity_token_file": tokenDir + "/" + tokenFile},
		Env:      []v1alpha1.EnvVar{{Name: roleVariable, Value: v1alpha1.Text(role)}, {Name: "AWS_WEB_IDENTITY_TOKEN_FILE", Value: tokenDir + "/" + tokenFile}},
		volumes:  []upstream.Volume{{Name: "aws-identity", Path: tokenDir, Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{ServiceAccountToken: &token}}}}},
	}
}
