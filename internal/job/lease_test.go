package job

import (
	"testing"
	"time"

	"github.com/functionopensearch/function-opensearch/test/object"
)

func TestARepositoryIsFreeOnlyAfterItsWriterHasMissedTwoRuns(t *testing.T) {
	const nightly, hourly = "0 2 * * *", "0 * * * *"
	start := time.Date(2026, time.January, 1, 2, 0, 5, 0, time.UTC)
	last := listedSnapshot{Start: start.Unix(), End: start.Add(10 * time.Minute).Unix()}
	for _, c := range []struct{ ours, theirs, after, want string }{
		{nightly, nightly, "24h", "held"},
		{nightly, nightly, "48h", "1h20m0s"},
		{nightly, "", "48h", "1h20m0s"},
		{nightly, nightly, "60h", "held"},
		{nightly, nightly, "240h", "1h20m0s"},
		{hourly, nightly, "5h", "held"},
		{hourly, nightly, "49h", "1h20m0s"},
		{"", "", "47h", "held"},
		{"", "", "49h", "0s"},
	} {
		wait, free := Lease{Schedule: c.ours, Grace: time.Hour}.wait(start.Add(object.Must(time.ParseDuration(c.after))), last, signature{c.theirs})
		if got := map[bool]string{true: wait.String(), false: "held"}[free]; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
