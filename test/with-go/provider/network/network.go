package network

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Caches is read as the process starts, as google reads it for its node pool cache.
var Caches = os.Getenv("VCR_MODE") == ""

// Send makes one request about the project's networks, and gives its status and answer.
func Send(method, path string, body map[string]any) (int, map[string]any) {
	url := fmt.Sprintf("https://compute.googleapis.com/compute/v1/projects/%s/global/networks%s", os.Getenv("GOOGLE_PROJECT"), path)
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body)
	}
	request, _ := http.NewRequest(method, url, bytes.NewReader(content))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, map[string]any{"error": err.Error()}
	}
	defer response.Body.Close()
	var answer map[string]any
	json.NewDecoder(response.Body).Decode(&answer)
	return response.StatusCode, answer
}

func errorIn(status int, answer map[string]any) diag.Diagnostics {
	if status == http.StatusOK {
		return nil
	}
	return diag.Errorf("status %d: %v", status, answer["error"])
}

func create(ctx context.Context, data *schema.ResourceData, meta any) diag.Diagnostics {
	name := data.Get("name").(string)
	body := map[string]any{"name": name, "description": data.Get("description").(string) + data.Get("motto").(string)}
	if failure := errorIn(Send("POST", "", body)); failure != nil {
		return failure
	}
	if data.Get("description") == "panic" {
		panic("the provider has a bug")
	}
	data.SetId(name)
	return read(ctx, data, meta)
}

func read(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
	status, answer := Send("GET", "/"+data.Id(), nil)
	data.Set("name", answer["name"])
	if data.Get("motto") == "" {
		data.Set("description", answer["description"])
	}
	return errorIn(status, answer)
}

func remove(_ context.Context, data *schema.ResourceData, _ any) diag.Diagnostics {
	if data.Get("description") == "stuck" {
		return diag.Errorf("it cannot be deleted")
	}
	return errorIn(Send("DELETE", "/"+data.Id(), nil))
}

func Provider() *schema.Provider {
	network := &schema.Resource{
		CreateContext: create,
		ReadContext:   read,
		DeleteContext: remove,
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		Schema: map[string]*schema.Schema{
			"name":        {Type: schema.TypeString, Required: true, ForceNew: true},
			"description": {Type: schema.TypeString, Optional: true, ForceNew: true},
			"motto":       {Type: schema.TypeString, Optional: true, ForceNew: true, Sensitive: true},
		},
	}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"google_compute_network": network}}
}
