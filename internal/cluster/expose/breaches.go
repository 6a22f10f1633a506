package expose

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/input/v1beta1"
	"github.com/functionopensearch/function-opensearch/internal/cluster/model"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

var (
	// hostKey matches the names of annotations whose every word is a host, or a pattern of hosts.
	hostKey = regexp.MustCompile(`(?i)hostname$|vhost$|alias(es)?$|alt-names$|common-name$|domains?(\.\d+\.\w+|-name)?$`)
	// hostName finds one in any other annotation, whatever controller reads it.
	hostName = regexp.MustCompile(`(?i)^(\*?\.)?([a-z0-9-]+\.)+[a-z]{2,}\.?$`)
	// issuerKey asks cert-manager for a certificate, which would also overwrite ours.
	issuerKey = regexp.MustCompile(`issuer(-name)?$|tls-acme$`)
)

// Breaches lists the doors, which a team may not open unasked, and the names that they claim.
func Breaches(want *model.Cluster) (found model.Breaches) {
	api, dashboards := want.BothDoors()
	for _, d := range []model.Door{api, dashboards} {
		if d.Type != "" {
			found.Borrow(v1beta1.AllowExpose, d.Path, d.Path+model.JSON(d.Exposure), "would open the cluster to the outside")
		}
		open := d.Type != "" && (!d.ToDashboards() || want.HasDashboards())
		if open && d.Host != "" {
			found.Publish(want, d.Path+".host", string(d.Host))
		}
		for _, key := range slices.Sorted(maps.Keys(d.Annotations)) {
			if borrowAnnotation(&found, d, key); open {
				limitAnnotation(&found, want, d, key)
			}
		}
	}
	return found
}

func hostsIn(key string, value v1alpha1.Text) []string {
	words := strings.FieldsFunc(strings.ToLower(string(value)), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;()[]{}", r) })
	return slices.DeleteFunc(words, func(word string) bool { return !hostKey.MatchString(key) && !hostName.MatchString(word) })
}

func borrowAnnotation(found *model.Breaches, d model.Door, key string) {
	value := d.Annotations[key]
	if len(hostsIn(key, value)) > 0 || strings.Contains(string(value), "://") || issuerKey.MatchString(key) || strings.HasSuffix(key, "snippet") {
		found.Borrow(v1beta1.AllowAnnotations, d.Path+".annotations["+key+"]", key+"="+string(value), "names a host or an issuer, or configures the controller, with the platform's rights")
	}
}

// limitAnnotation holds an annotation to what the platform says of the field with the same effect.
func limitAnnotation(found *model.Breaches, want *model.Cluster, d model.Door, key string) {
	path, value, fixed, limits := d.Path+".annotations["+key+"]", d.Annotations[key], want.Input.Fixed.Expose.API, want.Input.Limits
	if d.ToDashboards() {
		fixed = want.Input.Fixed.Expose.Dashboards
	}
	if fixed.Annotations[key] == value {
		return
	}
	contradicts := func(field, fixed, actual string) {
		if fixed != "" && fixed != actual {
			found.Add(path, key+"="+actual, "goes against %s, which the platform fixes at %s; remove it", field, fixed)
		}
	}
	for _, host := range hostsIn(key, value) {
		host = strings.TrimSuffix(host, ".")
		if contradicts("the host", string(fixed.Host), host); limits.Domains != nil && (!hostName.MatchString(host) || !want.InDomains(host)) {
			found.Add(path, "domain "+host, "%s is outside the platform's domains; use a name in %s", compose.Quote(host), model.Listed(limits.Domains))
		}
	}
	if key == "kubernetes.io/ingress.class" {
		contradicts("className", fixed.ClassName, string(value))
	}
	if issuerKey.MatchString(key) {
		if contradicts("tls.issuerName", string(want.Input.Fixed.TLS.IssuerName), string(value)); limits.Issuers != nil && !slices.Contains(limits.Issuers, v1alpha1.ObjectName(value)) {
			found.Add(path, "issuer "+string(value), "must be one of the platform's issuers: %s", model.Listed(limits.Issuers))
		}
	}
}
