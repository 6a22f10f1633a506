package job

import (
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

const (
	// ownPrefix is on our templates and policies, so none has the name of an admin's.
	ownPrefix    = "function-"
	templatePath = "/_index_template/"

	// Each template has a priority of its own in one of these thousands, since OpenSearch
	// refuses two that overlap at one priority, even for the moment of an edit.
	livePriority, leftOverPriority = 2000, 1000
)

func priorityOf(name string, lowest uint32) uint32 {
	return lowest + crc32.ChecksumIEEE([]byte(name))%1000
}

// putTemplates returns the names of those whose earlier versions stay. Only the manager checks that
// it has a template's files, so one that names some waits until every node has them.
func putTemplates(ctx context.Context, c *client, templates []setup.Template, filesAreThere bool, done *outcome) (unchanged []string, err error) {
	type composable struct {
		Patterns   []string        `json:"index_patterns"`
		Priority   uint32          `json:"priority"`
		Template   json.RawMessage `json:"template,omitempty"`
		DataStream *struct{}       `json:"data_stream,omitempty"`
	}
	for _, t := range templates {
		if t.NamesFiles() && !filesAreThere {
			unchanged = append(unchanged, t.Name)
			continue
		}
		body := composable{t.Patterns, priorityOf(t.Name, livePriority), t.Body, nil}
		if t.DataStream {
			body.DataStream = &struct{}{}
		}
		if err := c.call(ctx, http.MethodPut, templatePath+ownPrefix+t.Name, body, nil); invalid(err) != "" {
			done.fault("OpenSearch refuses the template %s (%s)", t.Name, invalid(err))
			unchanged = append(unchanged, t.Name)
		} else if err != nil {
			return nil, err
		}
	}
	var existing struct {
		Templates []struct {
			Name string
			Body composable `json:"index_template"`
		} `json:"index_templates"`
	}
	// An entry that was renamed keeps its old template until the new one is taken.
	if len(unchanged) > 0 {
		return unchanged, nil
	}
	if err := c.get(ctx, templatePath+ownPrefix+"*", &existing); err != nil && statusOf(err) != http.StatusNotFound {
		return nil, err
	}
	for _, found := range existing.Templates {
		name := strings.TrimPrefix(found.Name, ownPrefix)
		if found.Body.Priority != priorityOf(name, livePriority) && found.Body.Priority != priorityOf(name, leftOverPriority) ||
			slices.ContainsFunc(templates, func(t setup.Template) bool { return t.Name == name }) {
			continue
		}
		// One that a data stream uses cannot go. It gives way to any that comes after it.
		if err = c.call(ctx, http.MethodDelete, templatePath+found.Name, nil, nil); invalid(err) != "" {
			found.Body.Priority = priorityOf(name, leftOverPriority)
			err = c.call(ctx, http.MethodPut, templatePath+found.Name, found.Body, nil)
		}
		if err != nil && invalid(err) == "" {
			return nil, err
		}
	}
	return nil, nil
}

// invalid is OpenSearch's reason for refusing what it was sent, and empty for any other error.
func invalid(err error) string {
	if answer, _ := errors.AsType[refusal](err); answer.status == http.StatusBadRequest {
		return answer.reason
	}
	return ""
}
