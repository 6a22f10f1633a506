package upstream

// PrometheusRuleSpec is the spec of a PrometheusRule, and also a rule file.
type PrometheusRuleSpec struct {
	Groups []RuleGroup `json:"groups"`
}

// RuleGroup is a set of rules.
type RuleGroup struct {
	Name  string `json:"name"`
	Rules []Rule `json:"rules"`
}

// Rule is an alert.
type Rule struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	For         string            `json:"for"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// Alert makes a rule.
func Alert(name, severity, lasting, expr, summary string) Rule {
	return Rule{Alert: name, Expr: expr, For: lasting, Labels: map[string]string{"severity": severity}, Annotations: map[string]string{"summary": summary}}
}
