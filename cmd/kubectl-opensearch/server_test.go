package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionopensearch/function-opensearch/test/object"
	"github.com/functionopensearch/function-opensearch/test/shop"
)

// failing is an API server with no objects, which fails for the paths that have a part.
func failing(t *testing.T, part string, code int32) (flag string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := metav1.Status{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusFailure, Code: http.StatusNotFound, Reason: metav1.StatusReasonNotFound}
		if strings.Contains(r.URL.Path, part) {
			status.Code, status.Reason, status.Message = code, "", "cannot answer for "+path.Base(r.URL.Path)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(int(status.Code))
		object.Check(json.NewEncoder(w).Encode(status))
	}))
	t.Cleanup(server.Close)
	return "--server=" + server.URL
}

func TestAFailureOfTheAPIServerIsNotTakenForAMissingObject(t *testing.T) {
	for part, args := range map[string][]string{
		"opensearchclusterclaims/search": {"preview", "-f", "-"},
		"namespaces/kube-system":         {"preview", "-f", "-"},
		"opensearchclusters/search":      {"import", "search"},
		"secrets/search-connection":      {"request", "search", "GET", "/"},
	} {
		for _, code := range []int32{http.StatusUnauthorized, http.StatusInternalServerError} {
			t.Run(fmt.Sprint(part, " ", code), func(t *testing.T) {
				kubectl(t, text(shop.Claim("{}")), append(args, failing(t, part, code))...).Expect(t, exitError, "cannot answer for "+path.Base(part))
			})
		}
	}
}
