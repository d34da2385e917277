package test

import (
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/random"
	"github.com/gruntwork-io/terratest/modules/terraform"
)

func TestNetwork(t *testing.T) {
	name := "tf-test-" + strings.ToLower(random.UniqueId())
	options := &terraform.Options{
		TerraformDir: "../examples/basic",
		Vars:         map[string]any{"name": name, "motto": "open-sesame-4711"},
	}
	defer terraform.Destroy(t, options)
	terraform.InitAndApply(t, options)
	if got := terraform.Output(t, options, "name"); got != name {
		t.Errorf("the network is called %s", got)
	}
}
