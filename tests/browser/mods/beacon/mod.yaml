name: "<script>window.hacked = 1<script><img src=x onerror=window.hacked=1>"
settings: {motto: "</script><script>window.hacked = 1</script>"}
