package wire

import (
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
)

// Keys of the pipeline's context, which carries what one call of a reconcile has
// learnt to the next.
const (
	unwatchedKey = v1alpha1.Group + "/unwatched"
	polledKey    = v1alpha1.Group + "/polled"
)

// answer returns what a query has selected, if Crossplane has been asked.
func answer(req *fnv1.RunFunctionRequest, key string) (found []*structpb.Struct, answered bool) {
	if fetched, ok := req.GetRequiredResources()[key]; ok {
		for _, item := range fetched.GetItems() {
			found = append(found, item.GetResource())
		}
		return found, true
	}
	carried, answered := req.GetContext().GetFields()[polledKey].GetStructValue().GetFields()[key]
	for _, item := range carried.GetListValue().GetValues() {
		found = append(found, item.GetStructValue())
	}
	return found, answered
}

// watches reports whether Crossplane watches what we look up. It does since 2.4,
// and then answers in advance, in the first call of a reconcile.
func watches(req *fnv1.RunFunctionRequest, result compose.Result) bool {
	if req.GetContext().GetFields()[unwatchedKey] != nil {
		return false
	}
	for key := range result.Queries {
		if _, answered := answer(req, key); answered {
			return true
		}
	}
	return len(result.Queries) == 0
}

// lookups returns the requirements, and the context that goes with them.
// Crossplane watches what the last call of a reconcile requires. So once a polled
// query is answered it is dropped, and its answer is carried to that last call.
func lookups(req *fnv1.RunFunctionRequest, result compose.Result) (*fnv1.Requirements, *structpb.Struct) {
	watching := watches(req, result)
	selectors, carried := make(map[string]*fnv1.ResourceSelector, len(result.Queries)), fieldMap{}
	for key, q := range result.Queries {
		if !q.Polled || !watching {
			selectors[key] = selector(q)
			continue
		}
		found, _ := answer(req, key)
		list := &structpb.ListValue{}
		for _, item := range found {
			list.Values = append(list.Values, structpb.NewStructValue(item))
		}
		carried[key] = structpb.NewListValue(list)
	}

	fields := fieldMap{}
	maps.Copy(fields, req.GetContext().GetFields())
	earlier := fields[polledKey]
	delete(fields, polledKey)
	switch {
	case !watching:
		fields[unwatchedKey] = structpb.NewBoolValue(true)
	// What was answered in advance stays for the whole reconcile. What is asked
	// for now does not, so an empty entry tells the next call to carry it.
	case result.Pending, earlier != nil && len(earlier.GetStructValue().GetFields()) == 0 && len(carried) > 0:
		fields[polledKey] = structpb.NewStructValue(&structpb.Struct{Fields: carried})
	case earlier == nil:
		return &fnv1.Requirements{Resources: selectors}, req.GetContext()
	}
	return &fnv1.Requirements{Resources: selectors}, &structpb.Struct{Fields: fields}
}

func selector(q compose.Query) *fnv1.ResourceSelector {
	s := &fnv1.ResourceSelector{ApiVersion: q.APIVersion, Kind: q.Kind.Name, Match: &fnv1.ResourceSelector_MatchName{MatchName: q.Name}}
	if q.Name == "" {
		s.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: q.Labels}}
	}
	if q.Namespace != "" {
		s.Namespace = new(q.Namespace)
	}
	return s
}
