hosts: [staging.example.com:443]
granted_by: Platform team
expires: 2027-03-31
